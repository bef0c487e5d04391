from finalcard.invites import inviting
from finalcard.jobs.kinds import tidying

tidying("old invitations", inviting.drop_old)
