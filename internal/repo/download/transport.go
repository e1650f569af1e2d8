package download

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
)

// watchedTransport keeps to each host's rate limit, puts a watchdog on each request, and shows its progress.
type watchedTransport struct {
	cache *Cache
	what  string
	next  http.RoundTripper
}

func (t watchedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	server := t.cache.host(address{URL: request.URL})
	var response *http.Response
	err := server.throttle.send(request.Context(), func() (err error) {
		response, err = t.attempt(server, request)
		return err
	})
	return response, err
}

func (t watchedTransport) attempt(server *host, original *http.Request) (*http.Response, error) {
	end, err := server.breaker.begin(original.URL.Path)
	if err != nil {
		return nil, err
	}
	ctx, dog := t.cache.watch(original.Context())
	response, err := t.sendCopy(ctx, original)
	if err != nil {
		err = cmp.Or(context.Cause(ctx), err)
		dog.stop()
		end(err)
		return nil, err
	}
	dog.alive()
	response.Body = &watchedBody{ReadCloser: response.Body, transport: t, ctx: ctx, dog: dog, end: end}
	if err := rateLimitIn(response.StatusCode, response.Header, t.cache.clock.now()); err != nil {
		_ = response.Body.Close() // the status says it all
		return nil, err
	}
	return response, nil
}

// sendCopy leaves the original fit to be sent again. Only a request for a registry's token has a body.
func (t watchedTransport) sendCopy(ctx context.Context, original *http.Request) (*http.Response, error) {
	request := original.Clone(ctx)
	request.Header.Set("User-Agent", "roster")
	if original.GetBody != nil {
		body, err := original.GetBody()
		if err != nil {
			return nil, err
		}
		request.Body = body
	}
	return t.next.RoundTrip(request)
}

type watchedBody struct {
	io.ReadCloser
	transport watchedTransport
	ctx       context.Context
	dog       *watchdog
	end       func(error) // tells the host's breaker
	received  int64
	failure   error
}

func (b *watchedBody) Read(buffer []byte) (int, error) {
	count, err := b.ReadCloser.Read(buffer)
	b.dog.alive()
	b.received += int64(count)
	b.transport.cache.showProgress(b.transport.what, b.received)
	if err != nil && !errors.Is(err, io.EOF) {
		b.failure = cmp.Or[error](context.Cause(b.ctx), temporary{err})
		return count, b.failure
	}
	return count, err
}

func (b *watchedBody) Close() error {
	defer b.dog.stop()
	b.end(b.failure)
	return b.ReadCloser.Close()
}
