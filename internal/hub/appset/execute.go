package appset

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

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
	err := group.Wait()
	if isLimit(err) {
		return &failure{path: path, inTemplate: true, err: err}
	}
	if err == nil {
		return r.ctx.Err()
	}
	return err
}

// renderOne renders one text for one row.
func (r *run) renderOne(from row, t text, path []string) (outcome, error) {
	outcomes, err := r.renderBatch(r.ctx, []row{from}, []text{t})
	if isLimit(err) {
		return outcome{}, &failure{path: path, inTemplate: true, err: err}
	}
	if err != nil {
		return outcome{}, err
	}
	return outcomes[0], nil
}

// renderBatch returns the outcomes row by row. An opaque row has empty ones.
func (r *run) renderBatch(ctx context.Context, rows []row, texts []text) ([]outcome, error) {
	outcomes := make([]outcome, len(rows)*len(texts))
	var batch gotmpl.Batch
	var pending []int // for each call of the batch, the index of its outcome
	for i := range outcomes {
		from, t := rows[i/len(texts)], texts[i%len(texts)]
		if from.opaque {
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
			outcomes[i] = outcome{from.placeholders.Value(results[call].Text), withoutPosition(results[call].Err())}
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
