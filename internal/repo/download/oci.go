package download

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
)

const (
	chartLayer       = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	legacyChartLayer = "application/tar+gzip"
)

func isDigest(reference string) bool { return strings.HasPrefix(reference, "sha256:") }

// ociChild does not clean the path, so that oras refuses a name with "..".
func ociChild(parent address, name string) address {
	child := *parent.URL
	child.Path = strings.TrimRight(child.Path, "/") + "/" + name
	return address{&child, child.String()}
}

// resolveTag returns the tag that a function picks from all those of a repository.
func (a access) resolveTag(ctx context.Context, r *ociRepository, pick func(tags []string) string) (string, error) {
	tags, err := once(ctx, a.client, "tags "+r.address.key(), func() ([]string, error) { return ask(ctx, r, r.listTags) })
	if err != nil {
		return "", err
	}
	if tag := pick(tags); tag != "" {
		return tag, nil
	}
	return "", errors.New("no tag in the registry matches")
}

// pull stores the one content layer of a tag or a digest, which becomes the record's version.
func (r *ociRepository) pull(
	ctx context.Context, reference string, isContent func(ocispec.Descriptor) bool, maxBytes int64,
) (_ record, manifestDigest string, _ error) {
	found, err := r.manifest(ctx, reference)
	if err != nil {
		return record{}, "", err
	}
	layers := lists.Filter(found.Layers, isContent)
	if len(layers) != 1 {
		return record{}, "", fmt.Errorf("the manifest has %d layers of a supported media type, and needs exactly one",
			len(layers))
	}
	layer := layers[0]
	if layer.Size > maxBytes {
		return record{}, "", tooLarge("the layer", maxBytes)
	}
	// Any manifest can name the digest of a private layer, so an anonymous pull reuses only what is public.
	store, digest := r.cache.store, layer.Digest.String()
	isCached := store.hasPublicBlob(digest) || r.usedCredentials && store.hasBlob(digest)
	if !isCached {
		digest, err = ask(ctx, r, func(ctx context.Context) (string, error) { return r.fetchLayer(ctx, layer) })
	}
	pulled := record{Version: reference, Digest: digest, MediaType: layer.MediaType, Public: !r.usedCredentials}
	return pulled, found.digest, err
}

// ociRepository is one repository in a registry.
type ociRepository struct {
	*remote.Repository
	cache           *Cache
	address         address
	usedCredentials bool // the registry has asked for credentials, and the user has some
}

// ociRepository opens no connection yet.
func (a access) ociRepository(from address) (*ociRepository, error) {
	repository, err := remote.NewRepository(from.Host + strings.TrimRight(from.Path, "/"))
	if err != nil || repository.Reference.Reference != "" {
		return nil, errors.New("it is not a valid name for an OCI repository; a tag or digest belongs in the revision")
	}
	r := &ociRepository{Repository: repository, cache: a.client.cache, address: from}
	// The registry's operator chooses its token service and its storage, and the author of an artifact cannot.
	anyHost := func(address) error { return nil }
	client := &auth.Client{
		Client: r.cache.httpClient(from.display(), r.cache.transport, anyHost),
		Cache:  auth.NewCache(),
	}
	if a.trusted {
		client.Credential = func(ctx context.Context, host string) (auth.Credential, error) {
			credential, err := registryCredential(ctx, host)
			r.usedCredentials = r.usedCredentials || credential != auth.EmptyCredential
			return credential, err
		}
	}
	r.Client = client
	return r, nil
}

// ask retries one request. Development registries on this machine often have no TLS.
func ask[T any](ctx context.Context, r *ociRepository, request func(context.Context) (T, error)) (T, error) {
	value, err := retry(ctx, r.cache, r.address.display(), func() (T, error) {
		value, err := request(ctx)
		if errors.Is(err, http.ErrSchemeMismatch) && isLoopback(r.address.Hostname()) {
			r.PlainHTTP = true
			return request(ctx)
		}
		return value, err
	})
	return value, registryError(err)
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

var errNotInRegistry = errors.New("the registry does not have it")

// registryError leaves out the response's body, in which a server can repeat the credentials.
func registryError(err error) error {
	if response, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		return fmt.Errorf("%s answered %d %s", response.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	switch {
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return errors.New("the registry requires credentials")
	case errors.Is(err, errdef.ErrNotFound):
		return errNotInRegistry
	}
	return err
}

func (r *ociRepository) listTags(ctx context.Context) (tags []string, _ error) {
	count := 0
	err := r.Tags(ctx, "", func(page []string) error {
		count += max(len(page), 100) // so that endless empty pages end too
		if count > limit.Tags {
			return fmt.Errorf("the registry lists more than %d tags", limit.Tags)
		}
		for _, tag := range page {
			tags = append(tags, strings.ReplaceAll(tag, "_", "+"))
		}
		return nil
	})
	return tags, err
}

type manifest struct {
	ocispec.Manifest
	digest string
}

func (r *ociRepository) manifest(ctx context.Context, reference string) (manifest, error) {
	return ask(ctx, r, func(ctx context.Context) (manifest, error) { return r.fetchManifest(ctx, reference) })
}

func (r *ociRepository) fetchManifest(ctx context.Context, reference string) (m manifest, _ error) {
	// A tag cannot hold "+", so Helm writes "_".
	descriptor, body, err := r.FetchReference(ctx, strings.ReplaceAll(reference, "+", "_"))
	if err != nil {
		return m, err
	}
	defer body.Close()
	if descriptor.Size > limit.FileBytes {
		return m, tooLarge("the manifest", limit.FileBytes)
	}
	data, err := content.ReadAll(body, descriptor)
	if err != nil {
		return m, fmt.Errorf("the manifest: %w", err)
	}
	m.digest = descriptor.Digest.String()
	err = json.Unmarshal(data, &m.Manifest)
	return m, err
}

// fetchLayer stores a layer, and returns its digest.
func (r *ociRepository) fetchLayer(ctx context.Context, layer ocispec.Descriptor) (string, error) {
	return r.cache.store.writeBlob(func(w io.Writer) error {
		if err := layer.Digest.Validate(); err != nil {
			return err
		}
		body, err := r.Blobs().Fetch(ctx, layer)
		if err != nil {
			return err
		}
		defer body.Close()
		verified := content.NewVerifyReader(body, layer)
		if _, err := io.Copy(w, verified); err != nil {
			return err
		}
		return verified.Verify()
	})
}
