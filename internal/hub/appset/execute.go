package appset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// rowsPerBatch rows go to a worker in one request, and share one CPU budget.
const rowsPerBatch = 64

// renderRows renders the texts for every row, on all cores, and calls use with each row's outcomes. It
// stops at the first limit that is reached, and blames that on the given path.
func (r *run) renderRows(rows []row, texts []text, path []string, use func(index int, outcomes []outcome)) error {
	group, ctx := errgroup.WithContext(r.ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < len(rows) && ctx.Err() == nil; start += rowsPerBatch {
		group.Go(func() error {
			batch := rows[start:min(start+rowsPerBatch, len(rows))]
			outcomes, err := r.renderBatch(ctx, batch, texts)
			if err != nil {
				return err
			}
			for i := range batch {
				use(start+i, outcomes[i*len(texts):(i+1)*len(texts)])
			}
			return nil
		})
	}
	return cmp.Or(blameLimit(group.Wait(), path), r.ctx.Err())
}

// renderOne renders one text for one row.
func (r *run) renderOne(from row, t text, path []string) (outcome, error) {
	outcomes, err := r.renderBatch(r.ctx, []row{from}, []text{t})
	if err != nil {
		return outcome{}, blameLimit(err, path)
	}
	return outcomes[0], nil
}

// blameLimit turns a limit that a template has reached into a failure, and returns any other error as it is.
func blameLimit(err error, path []string) error {
	if isLimit(err) {
		return &failure{path: path, inTemplate: true, err: err}
	}
	return err
}

// renderBatch returns the outcomes row by row. An unknown row has empty ones.
func (r *run) renderBatch(ctx context.Context, rows []row, texts []text) ([]outcome, error) {
	outcomes := make([]outcome, len(rows)*len(texts))
	var batch gotmpl.Batch
	var pending []int // for each call of the batch, the index of its outcome
	for i := range outcomes {
		from, t := rows[i/len(texts)], texts[i%len(texts)]
		if from.isUnknown {
			continue
		}
		out, done := t.render(from)
		if done {
			outcomes[i] = out
			continue
		}
		pending = append(pending, i)
		batch.Calls = append(batch.Calls, gotmpl.Call{Template: i % len(texts), Data: worker.Document(from.params)})
	}
	if len(pending) > 0 {
		results, err := r.inWorker(ctx, batch, texts)
		if err != nil {
			return nil, err
		}
		for call, i := range pending {
			from := rows[i/len(texts)]
			outcomes[i] = outcome{
				Value: from.placeholders.Value(results[call].Text), err: withoutPosition(results[call].Err()),
			}
		}
	}
	if i := slices.IndexFunc(outcomes, func(o outcome) bool { return o.err != nil && isLimit(o.err) }); i >= 0 {
		return nil, outcomes[i].err
	}
	for _, out := range outcomes {
		if err := r.budget.spendBytes(len(out.Text)); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

func (r *run) inWorker(ctx context.Context, batch gotmpl.Batch, texts []text) ([]gotmpl.Result, error) {
	batch.Templates = make([]gotmpl.Template, len(texts))
	for i, t := range texts {
		if goTemplate, ok := t.(*goText); ok {
			batch.Templates[i] = goTemplate.template
		}
	}
	results, spent, err := gotmpl.Task.Measure(ctx, r.Workers, batch)
	if err != nil {
		return nil, err
	}
	return results, r.budget.spendCPU(spent, r.Workers.Limits())
}

var (
	errTooMany = fmt.Errorf("the ApplicationSet generates more than %d Applications", limit.Applications)
	errTooMuch = fmt.Errorf("the ApplicationSet's templates build more than %s", limit.Size(limit.ApplicationSetBytes))
)

func isLimit(err error) bool {
	return errors.Is(err, errTooMany) || errors.Is(err, errTooMuch) || errors.Is(err, gotmpl.ErrTooLong) ||
		worker.AsStopped(err) != nil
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
