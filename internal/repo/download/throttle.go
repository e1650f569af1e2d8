package download

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// rateLimited is a server's request to come back later.
type rateLimited struct {
	status     int
	retryAfter time.Duration // 0 if the server did not say
}

func (r rateLimited) Error() string {
	return fmt.Sprintf("answered %d %s", r.status, http.StatusText(r.status))
}

// rateLimitIn returns a rateLimited for a response that asks to come back later, and nil for any other.
func rateLimitIn(status int, header http.Header, now time.Time) error {
	retryAfter, isStated := parseRetryAfter(header, now)
	if status == http.StatusTooManyRequests || isStated && isTemporaryStatus(status) {
		return rateLimited{status: status, retryAfter: retryAfter}
	}
	return nil
}

// parseRetryAfter reads seconds or a date. A date counts from the server's own clock, which may differ from this one.
func parseRetryAfter(header http.Header, now time.Time) (wait time.Duration, isStated bool) {
	value := header.Get("Retry-After")
	seconds, err := strconv.ParseUint(value, 10, 32)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	if serverTime, err := http.ParseTime(header.Get("Date")); err == nil {
		now = serverTime
	}
	return max(date.Sub(now), 0), true
}

// throttle keeps to one host's rate limit. Once the host has refused a request, requests go to it one at a time, and
// each keeps its turn until it is served. So a request never uses up its attempts by losing a race to the others.
type throttle struct {
	host  string
	clock clock
	turn  chan struct{}

	mutex     sync.Mutex
	notBefore time.Time // zero until the host refuses a request
	exhausted error     // set once a request has waited as long as it may
}

// send calls request until it returns something other than a rateLimited.
func (t *throttle) send(ctx context.Context, request func() error) error {
	hasTurn := false
	var waited time.Duration
	for attempt := 0; ; attempt++ {
		if notBefore, _ := t.state(); !hasTurn && !notBefore.IsZero() {
			select {
			case t.turn <- struct{}{}:
			case <-ctx.Done():
				return ctx.Err()
			}
			hasTurn = true
			defer func() { <-t.turn }()
		}
		if err := t.wait(ctx); err != nil {
			return err
		}
		err := request()
		refusal, isRefused := errors.AsType[rateLimited](err)
		if !isRefused {
			return err
		}
		pause := max(refusal.retryAfter, backoff(attempt))
		if pause > limit.RateLimitSeconds*time.Second-waited {
			return t.giveUp(refusal)
		}
		waited += pause
		t.postpone(withJitter(pause))
	}
}

func (t *throttle) state() (notBefore time.Time, exhausted error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.notBefore, t.exhausted
}

// wait returns when the host takes requests again. A request that was already under way may postpone that meanwhile.
func (t *throttle) wait(ctx context.Context) error {
	for {
		notBefore, exhausted := t.state()
		remaining := notBefore.Sub(t.clock.now())
		if exhausted != nil || remaining <= 0 {
			return exhausted
		}
		if err := t.clock.sleep(ctx, remaining); err != nil {
			return err
		}
	}
}

func (t *throttle) postpone(pause time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if until := t.clock.now().Add(pause); until.After(t.notBefore) {
		t.notBefore = until
	}
}

// giveUp fails the host's later requests too, since each would wait just as long.
func (t *throttle) giveUp(refusal rateLimited) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.exhausted = fmt.Errorf("%s %s, and its rate limit lasts longer than the %d seconds that Roster waits",
		t.host, refusal.Error(), limit.RateLimitSeconds)
	return t.exhausted
}
