FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo install --locked --profile dist --path cli --root /usr/local

FROM debian:bookworm-slim
COPY --from=build /usr/local/bin/reprise /usr/local/bin/
# A named volume takes its owner and mode from the folder that it is mounted on.
RUN install -d -o 10001 -g 10001 -m 700 /data /state
USER 10001:10001
# The journal, and beside it what must not be put back with an old copy of the journal.
VOLUME ["/data", "/state"]
ENV REPRISE_JOURNAL=/data
ENV REPRISE_HEAD_FILE=/state/head
ENV REPRISE_CACHE=/state/cache
ENV REPRISE_LISTEN=0.0.0.0:7377
EXPOSE 7377
# The image has no HTTP client, so bash asks.
HEALTHCHECK --interval=10s --start-period=5m CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/7377 && printf 'GET /readyz HTTP/1.0\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200 '"]
ENTRYPOINT ["reprise"]
CMD ["serve"]
