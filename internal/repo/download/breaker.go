package download

import (
	"errors"
	"fmt"
	"net"
	"sync"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// breaker is the circuit breaker of one host. It stops requests to a path, or to the whole host, that keeps timing
// out. Credentials do not cure a timeout, so all the clients of a run share it.
type breaker struct {
	host string

	mutex    sync.Mutex
	timeouts map[string]int // in a row, by path
	last     error          // the latest timeout

	// Since the host last finished a response:
	rounds int             // of timeouts; requests that wait at the same time are one round
	paths  map[string]bool // that timed out
}

// begin fails for a request that is not worth waiting for. Otherwise, call end with the outcome of the request.
func (b *breaker) begin(path string) (end func(error), _ error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	// One path that hangs says nothing about the others on a large host.
	hostHangs := b.rounds >= limit.DownloadAttempts && len(b.paths) > 1
	pathHangs := b.timeouts[path] >= limit.DownloadAttempts
	if hostHangs || pathHangs {
		// The cause is only quoted, so that this error is not retried as a timeout.
		return nil, fmt.Errorf("%s kept timing out earlier in this run: %s", b.host, b.last.Error())
	}
	round := b.rounds
	return func(err error) { b.record(path, round, err) }, nil
}

func (b *breaker) record(path string, round int, err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch {
	case err == nil:
		b.rounds = 0
		clear(b.paths)
		delete(b.timeouts, path)
	case isTimeout(err):
		b.last = err
		b.timeouts[path]++
		b.paths[path] = true
		if round == b.rounds {
			b.rounds++
		}
	}
}

// timeout marks a failure in which the server did not answer.
type timeout struct{ error }

// isTimeout also covers the timeouts of a connection and of a TLS handshake.
func isTimeout(err error) bool {
	_, marked := errors.AsType[timeout](err)
	network, isNetwork := errors.AsType[net.Error](err)
	return marked || isNetwork && network.Timeout()
}
