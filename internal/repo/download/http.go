package download

import (
	"context"
	"errors"
	"fmt"
	"io"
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
			digest, err := granted.store(ctx, fileRequest{repository: from, file: from}, limit.FileBytes)
			return record{Digest: digest, Public: granted.isAnonymous(from)}, err
		},
		probe: func(ctx context.Context, base access) { base.visit(ctx, from, from) },
		load:  func(r record) ([]byte, error) { return c.cache.store.readBlob(r.Digest) },
	})
}

// fileRequest asks for a file on behalf of a repository, whose credentials and TLS settings apply.
type fileRequest struct {
	repository, file address
	header           http.Header
}

// store downloads a file into the cache, and returns its digest.
func (a access) store(ctx context.Context, wanted fileRequest, maxBytes int64) (string, error) {
	var digest string
	err := a.get(ctx, wanted, func(response *http.Response) (err error) {
		write := func(w io.Writer) error { return copyBody(w, response, wanted.file, maxBytes) }
		digest, err = a.client.cache.store.writeBlob(write)
		return err
	})
	return digest, err
}

func copyBody(w io.Writer, response *http.Response, file address, maxBytes int64) error {
	if response.ContentLength > maxBytes {
		return tooLarge(file.display(), maxBytes)
	}
	return copyAtMost(w, response.Body, file.display(), maxBytes)
}

// get calls read for each attempt that the server answers with the file.
func (a access) get(ctx context.Context, wanted fileRequest, read func(*http.Response) error) error {
	file := wanted.file
	if err := a.follow(file); err != nil {
		return err
	}
	cache := a.client.cache
	transport, err := cache.helmTransport(wanted.repository, a.trusted)
	if err != nil {
		return err
	}
	client := cache.httpClient(file.display(), transport, a.follow)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, file.String(), nil)
	if err != nil {
		return err
	}
	maps.Copy(request.Header, wanted.header)

	_, err = retry(ctx, cache, file.display(), func() (none struct{}, _ error) {
		response, err := client.Do(request)
		if failed, ok := errors.AsType[*url.Error](err); ok {
			return none, failed.Err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return none, statusError(response)
		}
		return none, read(response)
	})
	return err
}

func statusError(response *http.Response) error {
	code := response.StatusCode
	err := fmt.Errorf("%s answered %d %s", mask.URL(response.Request.URL.String()), code, http.StatusText(code))
	if isTemporaryStatus(code) {
		return temporary{err}
	}
	return err
}

var errTooManyRedirects = fmt.Errorf("it redirects more than %d times", limit.Redirects)

// httpClient returns a client that keeps to rate limits, gives up on a stall, and asks before it follows a redirect.
func (c *Cache) httpClient(what string, transport http.RoundTripper, follow func(address) error) *http.Client {
	return &http.Client{
		Transport: watchedTransport{cache: c, what: what, next: transport},
		CheckRedirect: func(request *http.Request, via []*http.Request) error {
			to, from := address{request.URL, request.URL.String()}, address{URL: via[0].URL}
			if len(via) > limit.Redirects {
				return errTooManyRedirects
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
