FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN uv venv /opt/finalcard && uv pip install --python /opt/finalcard --no-cache --compile-bytecode .

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 finalcard
COPY --from=build /opt/finalcard /opt/finalcard
ENV PATH="/opt/finalcard/bin:$PATH" PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/finalcard
EXPOSE 8000
CMD ["finalcard", "web", "--host", "0.0.0.0", "--port", "8000"]
