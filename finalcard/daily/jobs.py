from finalcard.daily import origins
from finalcard.jobs.kinds import tidying

tidying("old origins", origins.forget_old)
