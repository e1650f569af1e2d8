package download

import (
	"context"
	"math/rand/v2"
	"time"
)

// clock is the time as downloads see it. Tests replace it.
type clock interface {
	now() time.Time
	sleep(ctx context.Context, duration time.Duration) error
}

type systemClock struct{}

func (systemClock) now() time.Time { return time.Now() }

func (systemClock) sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}

// backoff is the wait after an attempt has failed. It doubles with each attempt.
func backoff(attempt int) time.Duration { return 500 * time.Millisecond << attempt }

// withJitter adds up to a quarter to a wait, so that the jobs that a server refused together do not return together.
func withJitter(wait time.Duration) time.Duration { return wait + rand.N(wait/4) }
