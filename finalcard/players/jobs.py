from finalcard.jobs.kinds import tidying
from finalcard.players import idempotency, lockouts

tidying("old answers", idempotency.forget_old_answers)
tidying("old lockouts", lockouts.forget_old)
