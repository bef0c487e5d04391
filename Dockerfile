FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/finalcard ./run uv sync --no-dev --no-editable --no-cache
RUN FINALCARD_FONTS_DIR=/opt/finalcard/fonts /opt/finalcard/bin/finalcard fonts

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 finalcard
COPY --from=build /opt/finalcard /opt/finalcard
ENV PATH="/opt/finalcard/bin:$PATH" PYTHONUNBUFFERED=1 FINALCARD_FONTS_DIR=/opt/finalcard/fonts
USER 10001
WORKDIR /home/finalcard
EXPOSE 8000
CMD ["finalcard", "web", "--host", "0.0.0.0", "--port", "8000"]
