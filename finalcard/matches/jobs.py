from finalcard.jobs.kinds import tidying
from finalcard.matches import commitments

tidying("old commitments", commitments.forget_old)
