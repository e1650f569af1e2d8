# The plugin sidecar. BUILDER is any image with Go, sh and install.
ARG BUILDER=golang:1.26

# Go cross-compiles, so no architecture needs emulation.
FROM --platform=$BUILDPLATFORM $BUILDER AS build
WORKDIR /src
# A release passes BINARY=released, with the binary of its archive in the context.
ARG BINARY=compiled
COPY go.mod go.sum ./
RUN [ "$BINARY" = released ] || go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=devel
# The flags are the Makefile's. The image has no shell to make folders with, so its whole tree is laid out here.
RUN { [ "$BINARY" = released ] || CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH \
      go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o roster ./cmd/roster; } \
 && install -D -m 755 roster /out/usr/local/bin/roster \
 && install -D -m 644 plugin.yaml /out/home/argocd/cmp-server/config/plugin.yaml \
 && install -D -m 644 LICENSE /out/usr/share/doc/roster/LICENSE \
 && install -d -m 1777 /out/tmp

FROM scratch
COPY --from=build /out/ /
# plugin.yaml names the program without a path.
ENV PATH=/usr/local/bin
# The repo server's user, who must be able to open the sidecar's socket.
USER 999:999
# For use as a CLI. In the pod, Argo CD's own argocd-cmp-server takes its place.
ENTRYPOINT ["roster"]
