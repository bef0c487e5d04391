from finalcard.jobs.kinds import tidying
from finalcard.players import holds, idempotency, lockouts

tidying("old answers", idempotency.forget_old)
tidying("old lockouts", lockouts.forget_old)
tidying("old holds on usernames", holds.forget_old)
