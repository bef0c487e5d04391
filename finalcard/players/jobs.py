from finalcard.jobs.kinds import tidying
from finalcard.players import idempotency

tidying("old answers", idempotency.forget_old_answers)
