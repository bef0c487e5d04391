from finalcard.accounts import claims, oauth
from finalcard.jobs.kinds import tidying

tidying("old claim links", claims.forget_old)
tidying("old authorization codes", oauth.forget_old)
