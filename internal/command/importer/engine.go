package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// engine runs the registrations' templates as ESO would, in a worker.
type engine struct {
	ctx     context.Context
	workers *worker.Pool

	// Most of a fleet shares its templates, and so also the values that they are probed with.
	results parallel.Results[[2]string, gotmpl.Result]

	mutex   sync.Mutex
	stopped map[string]*worker.Stopped        // by template, which is not run again with other values
	owners  map[*registration]*worker.Stopped // the registrations that have such a template
	err     error                             // a worker could not be run
}

func newEngine(ctx context.Context, workers *worker.Pool) *engine {
	return &engine{
		ctx: ctx, workers: workers,
		stopped: map[string]*worker.Stopped{}, owners: map[*registration]*worker.Stopped{},
	}
}

// connection runs the templates of a registration's server and config. If one is stopped, that is blamed on the owner.
func (e *engine) connection(r, owner *registration, values map[string]string) (server, config string, _ error) {
	data := r.data()
	server, serverErr := e.execute(owner, data["server"], values)
	config, configErr := e.execute(owner, data["config"], values)
	return server, config, errors.Join(serverErr, configErr)
}

func (e *engine) execute(owner *registration, text string, values map[string]string) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	key := [2]string{text, fmt.Sprintf("%q", values)}
	result, err := e.results.Get(key, func() (gotmpl.Result, error) { return e.inWorker(text, values) })
	if err == nil {
		return result.Text, result.Err()
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if stopped := worker.AsStopped(err); stopped != nil {
		e.stopped[text] = cmp.Or(e.stopped[text], stopped)
		e.owners[owner] = cmp.Or(e.owners[owner], e.stopped[text])
	} else {
		e.err = err
	}
	return "", err
}

func (e *engine) inWorker(text string, values map[string]string) (gotmpl.Result, error) {
	e.mutex.Lock()
	stopped := e.stopped[text]
	e.mutex.Unlock()
	if stopped != nil {
		return gotmpl.Result{}, stopped
	}
	template := gotmpl.Template{Text: text, Functions: gotmpl.ExternalSecret, Options: []string{gotmpl.MissingKeyError}}
	return gotmpl.Execute(e.ctx, e.workers, template, object.FromTexts(values))
}

// withoutStopped reports each template that was stopped, once. It drops the entries of the registrations
// that have one, since whatever is said about them follows from that.
func (e *engine) withoutStopped(entries []*entry, found *finding.List) []*entry {
	var kept []*entry
	reported := map[*worker.Stopped]bool{}
	for _, each := range entries {
		switch stopped := e.owners[each.from.shape]; {
		case stopped == nil:
			kept = append(kept, each)
		case !reported[stopped]:
			reported[stopped] = true
			found.Add(finding.Limit, each.from.at, "a template of cluster %s %v", each.name, stopped).
				Hint("%s", stopped.Hint())
		}
	}
	return kept
}
