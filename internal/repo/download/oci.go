package download

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/argocd-roster/roster/internal/core/limit"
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

// pulled is one layer of a manifest, now in the store.
type pulled struct {
	reference       string // the tag or digest that the request resolved to
	manifestDigest  string
	digest          string
	mediaType       string
	usedCredentials bool
}

func (a access) pullChart(ctx context.Context, from address, version string) (_ record, manifest string, _ error) {
	isChart := func(layer ocispec.Descriptor) bool {
		return layer.MediaType == chartLayer || layer.MediaType == legacyChartLayer
	}
	isRange := !isExactVersion(version) && !isDigest(version)
	layer, err := a.pull(ctx, from, version, isRange, isChart, a.client.cache.bounds.chart)
	return record{Version: layer.reference, Digest: layer.digest, Public: !layer.usedCredentials}, layer.manifestDigest, err
}

// pull stores the one content layer of a tag, a digest or the highest tag in a range.
func (a access) pull(ctx context.Context, from address, reference string, isRange bool,
	isContent func(ocispec.Descriptor) bool, maxBytes int64,
) (result pulled, _ error) {
	cache := a.client.cache
	registry, err := a.registry(from, &result.usedCredentials)
	if err != nil {
		return result, err
	}
	// Each step is retried alone. Development registries on this machine often have no TLS.
	step := func(request func() error) error {
		return registryError(cache.retry(ctx, from.display(), func() error {
			err := request()
			if errors.Is(err, http.ErrSchemeMismatch) && isLoopback(from.Hostname()) {
				registry.PlainHTTP = true
				return request()
			}
			return err
		}))
	}

	if isRange {
		tags, err := once(ctx, a.client, "tags "+from.key(), func() (tags []string, _ error) {
			err := step(func() (err error) {
				tags, err = listTags(ctx, registry)
				return err
			})
			return tags, err
		})
		if err != nil {
			return result, err
		}
		position, found := highestMatch(tags, reference)
		if !found {
			return result, errors.New("no tag in the registry matches")
		}
		reference = tags[position]
	}
	result.reference = reference

	var manifest ocispec.Manifest
	err = step(func() (err error) {
		// A tag cannot hold "+", so Helm writes "_".
		manifest, result.manifestDigest, err = fetchManifest(ctx, registry, strings.ReplaceAll(reference, "+", "_"))
		return err
	})
	if err != nil {
		return result, err
	}
	layers := slices.DeleteFunc(manifest.Layers, func(layer ocispec.Descriptor) bool { return !isContent(layer) })
	if len(layers) != 1 {
		return result, fmt.Errorf("the manifest has %d layers of a supported media type, and needs exactly one", len(layers))
	}
	layer := layers[0]
	if layer.Size > maxBytes {
		return result, tooLarge("the layer", maxBytes)
	}
	result.digest, result.mediaType = layer.Digest.String(), layer.MediaType
	// Any manifest can name the digest of a private layer, so an anonymous pull reuses only what is public.
	if cache.store.hasPublicBlob(result.digest) || result.usedCredentials && cache.store.hasBlob(result.digest) {
		return result, nil
	}
	err = step(func() (err error) {
		result.digest, err = cache.store.writeBlob(func(w io.Writer) error { return fetchLayer(ctx, registry, layer, w) })
		return err
	})
	return result, err
}

// registry sets usedCredentials when the registry asks for credentials, and the user has some.
func (a access) registry(from address, usedCredentials *bool) (*remote.Repository, error) {
	registry, err := remote.NewRepository(from.Host + strings.TrimRight(from.Path, "/"))
	if err != nil || registry.Reference.Reference != "" {
		return nil, errors.New("it is not a valid name for an OCI repository; a tag or digest belongs in the revision")
	}
	// The registry's operator chooses its token service and its storage, and the author of an artifact cannot.
	anyHost := func(address) error { return nil }
	client := &auth.Client{
		Client: a.client.cache.httpClient(from.display(), http.DefaultTransport, anyHost),
		Cache:  auth.NewCache(),
	}
	if a.trusted {
		client.Credential = func(ctx context.Context, host string) (auth.Credential, error) {
			credential, err := registryCredential(ctx, host)
			*usedCredentials = *usedCredentials || credential != auth.EmptyCredential
			return credential, err
		}
	}
	registry.Client = client
	return registry, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// registryError leaves out the response's body, in which a server can repeat the credentials.
func registryError(err error) error {
	if response, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		return fmt.Errorf("%s answered %d %s", response.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	switch {
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return errors.New("the registry requires credentials")
	case errors.Is(err, errdef.ErrNotFound):
		return errors.New("the registry does not have it")
	}
	return err
}

func listTags(ctx context.Context, registry *remote.Repository) (tags []string, _ error) {
	count := 0
	err := registry.Tags(ctx, "", func(page []string) error {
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

func fetchManifest(ctx context.Context, registry *remote.Repository, ref string) (m ocispec.Manifest, _ string, _ error) {
	descriptor, body, err := registry.FetchReference(ctx, ref)
	if err != nil {
		return m, "", err
	}
	defer body.Close()
	if descriptor.Size > limit.FileBytes {
		return m, "", tooLarge("the manifest", limit.FileBytes)
	}
	data, err := content.ReadAll(body, descriptor)
	if err != nil {
		return m, "", fmt.Errorf("the manifest: %w", err)
	}
	err = json.Unmarshal(data, &m)
	return m, descriptor.Digest.String(), err
}

func fetchLayer(ctx context.Context, registry *remote.Repository, layer ocispec.Descriptor, w io.Writer) error {
	if err := layer.Digest.Validate(); err != nil {
		return err
	}
	body, err := registry.Blobs().Fetch(ctx, layer)
	if err != nil {
		return err
	}
	defer body.Close()
	verified := content.NewVerifyReader(body, layer)
	if _, err := io.Copy(w, verified); err != nil {
		return err
	}
	return verified.Verify()
}
