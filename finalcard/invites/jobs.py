from finalcard.invites import inviting
from finalcard.jobs.kinds import tidying

tidying("old invitations", inviting.forget_old)
