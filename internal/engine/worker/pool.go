package worker

import (
	"context"
	"encoding/gob"
	"fmt"
	"runtime"
	"sync"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// Pool starts workers when they are first needed, and reuses them.
type Pool struct {
	limits    Limits
	semaphore chan struct{}

	mutex sync.Mutex
	idle  []*process
}

// NewPool returns a pool of at most one worker for each core. Close it when done.
func NewPool(limits Limits) *Pool {
	size := min(runtime.GOMAXPROCS(0), limit.Workers)
	return &Pool{limits: limits, semaphore: make(chan struct{}, size)}
}

// Limits returns what each task may use.
func (p *Pool) Limits() Limits { return p.limits }

// Close ends the workers. No task may be running.
func (p *Pool) Close() {
	for worker := p.takeIdle(); worker != nil; worker = p.takeIdle() {
		worker.kill()
	}
}

// conversation sends one request and reads its reply.
type conversation func(requests *gob.Encoder, replies *gob.Decoder) error

func (p *Pool) exchange(ctx context.Context, talk conversation) error {
	select {
	case p.semaphore <- struct{}{}:
		defer func() { <-p.semaphore }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if reused := p.takeIdle(); reused != nil {
		err := p.use(ctx, reused, talk)
		// Earlier tasks leave memory behind, and the result must not depend on them. So only a new worker
		// can run out of memory.
		if stopped := AsStopped(err); stopped == nil || stopped.Resource == CPU {
			return err
		}
	}
	fresh, err := start(p.limits)
	if err != nil {
		return fmt.Errorf("cannot start a worker process: %w", err)
	}
	return p.use(ctx, fresh, talk)
}

func (p *Pool) use(ctx context.Context, worker *process, talk conversation) error {
	keepAlive := context.AfterFunc(ctx, worker.interrupt)
	err := talk(worker.requests, worker.replies)
	if !keepAlive() {
		worker.kill()
		return ctx.Err()
	}
	if err != nil {
		return worker.causeOfDeath(err, p.limits)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, worker)
	return nil
}

func (p *Pool) takeIdle() *process {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	last := len(p.idle) - 1
	worker := p.idle[last]
	p.idle = p.idle[:last]
	return worker
}
