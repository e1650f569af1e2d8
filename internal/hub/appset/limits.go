package appset

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

var (
	errTooMany = fmt.Errorf("the ApplicationSet generates more than %d Applications", limit.Applications)
	errTooMuch = fmt.Errorf("the ApplicationSet's templates build more than %s", limit.Size(limit.ApplicationSetBytes))
)

func isLimit(err error) bool {
	return errors.Is(err, errTooMany) || errors.Is(err, errTooMuch) || errors.Is(err, gotmpl.ErrTooLong) || worker.AsStopped(err) != nil
}

func withinLimit(applications int, path []string) error {
	if applications > limit.Applications {
		return &failure{path: path, err: errTooMany}
	}
	return nil
}

// budget is what all the templates of one ApplicationSet have used. A worker limits only one batch of them.
type budget struct{ bytes, cpu atomic.Int64 }

func (b *budget) spendBytes(count int) error {
	const negligible = 256 // short strings cannot add up to the limit, and need not contend for the counter
	if count > negligible && b.bytes.Add(int64(count)) > limit.ApplicationSetBytes {
		return errTooMuch
	}
	return nil
}

func (b *budget) spendCPU(spent time.Duration, limits worker.Limits) error {
	limits.CPUSeconds *= limit.ApplicationSetRenders
	if time.Duration(b.cpu.Add(int64(spent))).Seconds() > float64(limits.CPUSeconds) {
		return &worker.Stopped{Resource: worker.CPU, Limits: limits}
	}
	return nil
}
