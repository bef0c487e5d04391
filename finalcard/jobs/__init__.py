"""Background work. Postgres holds each job, and a Celery task only tells a worker to look."""
