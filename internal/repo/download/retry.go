package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// temporary marks a failure that is worth another attempt.
type temporary struct{ error }

func (t temporary) Unwrap() error { return t.error }

// retry runs a download until it succeeds, fails for good, or has used its attempts. The wait for a rate limit
// does not count as an attempt: the host's throttle waits within one.
//
// A retrying http.RoundTripper, such as that of oras, would cover neither git nor a body that breaks off.
func retry[T any](ctx context.Context, c *Cache, what string, attempt func() (T, error)) (none T, _ error) {
	defer c.options.Progress.Erase()
	for attempts := 1; ; attempts++ {
		c.showProgress(what, 0)
		value, err := attempt()
		if err == nil || !isTemporary(err) {
			return value, err
		}
		if attempts == limit.DownloadAttempts {
			return none, fmt.Errorf("%w (tried %d times)", err, attempts)
		}
		if err := c.clock.sleep(ctx, withJitter(backoff(attempts-1))); err != nil {
			return none, err
		}
	}
}

func isTemporary(err error) bool {
	if response, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		return isTemporaryStatus(response.StatusCode)
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return !lookup.IsNotFound
	}
	_, marked := errors.AsType[temporary](err)
	_, network := errors.AsType[*net.OpError](err)
	return marked || network || isTimeout(err) || errors.Is(err, io.EOF)
}

func isTemporaryStatus(code int) bool {
	return code >= 500 || code == http.StatusTooManyRequests || code == http.StatusRequestTimeout
}

// watchdog cancels a download that has stalled. One that is only slow goes on.
type watchdog struct {
	timer  *time.Timer
	stall  time.Duration
	cancel context.CancelCauseFunc
}

func (c *Cache) watch(ctx context.Context) (context.Context, *watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	stalled := func() { cancel(timeout{fmt.Errorf("no data arrived for %s", c.bounds.stall)}) }
	return ctx, &watchdog{timer: time.AfterFunc(c.bounds.stall, stalled), stall: c.bounds.stall, cancel: cancel}
}

func (w *watchdog) alive() { w.timer.Reset(w.stall) }

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

func tooLarge(what string, maxBytes int64) error {
	return fmt.Errorf("%s is larger than the limit of %s", what, limit.Size(int(maxBytes)))
}

// copyAtMost fails, and stops reading, when there is more than the limit.
func copyAtMost(w io.Writer, r io.Reader, what string, maxBytes int64) error {
	copied, err := io.Copy(w, io.LimitReader(r, maxBytes+1))
	if copied > maxBytes {
		return tooLarge(what, maxBytes)
	}
	return err
}

// showProgress puts the download that last received data on the status line.
func (c *Cache) showProgress(what string, bytes int64) {
	const width = 50
	if name := []rune(what); len(name) > width {
		what = "..." + string(name[len(name)-width+3:])
	}
	c.options.Progress.Show("Downloading %q %.1f MiB", what, float64(bytes)/(1<<20))
}
