from finalcard.jobs.kinds import tidying
from finalcard.rooms import expiry

tidying("idle rooms", expiry.expire_idle_rooms)
