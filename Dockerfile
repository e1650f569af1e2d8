# The plugin sidecar. BUILDER is any image with Go, sh and install.
ARG BUILDER=golang:1.26
# A release passes BINARY=released, so that the image has the binary of its archive.
ARG BINARY=compiled

# Go cross-compiles, so no architecture needs emulation.
FROM --platform=$BUILDPLATFORM $BUILDER AS compiled
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=devel
# The flags are the Makefile's.
RUN CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH \
      go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /roster ./cmd/roster

FROM scratch AS released
COPY roster /roster

FROM $BINARY AS binary

# The image has no shell to make folders with, so its whole tree is laid out here.
FROM --platform=$BUILDPLATFORM $BUILDER AS layout
COPY --from=binary /roster /in/
COPY plugin.yaml LICENSE /in/
RUN install -D -m 755 /in/roster /out/usr/local/bin/roster \
 && install -D -m 644 /in/plugin.yaml /out/home/argocd/cmp-server/config/plugin.yaml \
 && install -D -m 644 /in/LICENSE /out/usr/share/doc/roster/LICENSE \
 && install -d -m 1777 /out/tmp

FROM scratch
COPY --from=layout /out/ /
# plugin.yaml names the program without a path.
ENV PATH=/usr/local/bin
# The repo server's user, who must be able to open the sidecar's socket.
USER 999:999
# For use as a CLI. In the pod, Argo CD's own argocd-cmp-server takes its place.
ENTRYPOINT ["roster"]
