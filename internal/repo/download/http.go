package download

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/mask"
)

// File returns one file from an http or https URL: a values file, or a resource of a kustomization.
func (c *Client) File(ctx context.Context, url string) ([]byte, error) {
	from, err := parseAs(url, "https", "http")
	if err != nil {
		return nil, err
	}
	return obtain(ctx, c, item[[]byte]{
		key:  "file " + from.origin() + from.RequestURI(),
		from: []address{from},
		what: from.display(),
		download: func(granted access) (record, error) {
			data, err := granted.get(ctx, from, from, limit.FileBytes, nil)
			if err != nil {
				return record{}, err
			}
			digest, err := c.cache.store.writeBytes(data)
			return record{Digest: digest, Public: granted.isAnonymous(from)}, err
		},
		load: func(r record) ([]byte, error) { return c.cache.store.readBlob(r.Digest) },
	})
}

// get downloads a file on behalf of a repository.
func (a access) get(ctx context.Context, repository, file address, maxBytes int64, header http.Header) ([]byte, error) {
	if err := a.follow(file); err != nil {
		return nil, err
	}
	cache := a.client.cache
	transport, err := cache.helmTransport(repository, a.trusted)
	if err != nil {
		return nil, err
	}
	client := cache.httpClient(file.display(), transport, a.follow)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, file.String(), nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)

	return retry(ctx, cache, file.display(), func() ([]byte, error) {
		response, err := client.Do(request)
		if failed, ok := errors.AsType[*url.Error](err); ok {
			return nil, failed.Err
		}
		defer response.Body.Close()
		if code := response.StatusCode; code != http.StatusOK {
			err := fmt.Errorf("%s answered %d %s", mask.URL(response.Request.URL.String()), code, http.StatusText(code))
			if isTemporaryStatus(code) {
				return nil, temporary{err}
			}
			return nil, err
		}
		if response.ContentLength > maxBytes {
			return nil, tooLarge(file.display(), maxBytes)
		}
		var body bytes.Buffer
		err = copyAtMost(&body, response.Body, file.display(), maxBytes)
		return body.Bytes(), err
	})
}

// httpClient returns a client that keeps to rate limits, gives up on a stall, and asks before it follows a redirect.
func (c *Cache) httpClient(what string, transport http.RoundTripper, follow func(address) error) *http.Client {
	return &http.Client{
		Transport: watchedTransport{cache: c, what: what, next: transport},
		CheckRedirect: func(request *http.Request, via []*http.Request) error {
			to, from := address{request.URL, request.URL.String()}, address{URL: via[0].URL}
			if len(via) > limit.Redirects {
				return fmt.Errorf("it redirects more than %d times", limit.Redirects)
			}
			if via[len(via)-1].URL.Scheme == "https" && to.Scheme != "https" {
				return fmt.Errorf("it redirects from HTTPS to %s", to.display())
			}
			request.Header.Del("Referer") // it has the query
			if to.origin() != from.origin() {
				request.Header.Del("Authorization") // Go keeps it for a subdomain, and for another port
			}
			return follow(to)
		},
	}
}
