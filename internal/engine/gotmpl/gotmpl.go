// Package gotmpl runs Go templates as Argo CD and External Secrets Operator do, in a worker. It also tells
// from a template's parse tree which of its data the result depends on.
package gotmpl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// ErrTooLong is the error of a template that is, or writes, more than limit.TemplateBytes.
var ErrTooLong = fmt.Errorf("the template builds more than %s", limit.Size(limit.TemplateBytes))

// Template is a template's text, with what it takes to parse it.
type Template struct {
	Name, Text string
	Functions  Functions
	Options    []string // such as MissingKeyError
}

// MissingKeyError is the option that makes a missing key an error.
const MissingKeyError = "missingkey=error"

func (t Template) parse(functions template.FuncMap) (*template.Template, error) {
	parsed := template.New(t.Name).Funcs(functions)
	for _, option := range t.Options {
		if !slices.Contains(argocd.GoTemplateOptions, option) {
			return nil, fmt.Errorf("unknown option %q in goTemplateOptions", option)
		}
		parsed.Option(option)
	}
	if t.Functions == ApplicationSet {
		parsed.Funcs(template.FuncMap{"tpl": tpl(parsed)})
	}
	return parsed.Parse(t.Text)
}

// Call is one template with its data.
type Call struct {
	Template int // an index into Batch.Templates
	Data     worker.Document
}

// Batch is calls that go to a worker together, and share one CPU budget.
type Batch struct {
	Templates []Template
	Calls     []Call
}

// Result is what one call wrote. If it failed, Text is what it wrote until then.
type Result struct {
	Text    string
	Failure string
	TooLong bool
}

// Err is nil unless the template failed.
func (r Result) Err() error {
	switch {
	case r.TooLong:
		return ErrTooLong
	case r.Failure != "":
		return errors.New(r.Failure)
	}
	return nil
}

// Task runs a batch in a worker.
var Task = worker.Task[Batch, []Result]{Name: "gotmpl", Do: run}

// Execute runs one template. Its error is that of Task.Run.
func Execute(ctx context.Context, pool *worker.Pool, t Template, data map[string]any) (Result, error) {
	results, err := Task.Run(ctx, pool, Batch{Templates: []Template{t}, Calls: []Call{{Data: data}}})
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// run skips the calls after one that writes too much, since each of them could take as long.
func run(batch Batch) []Result {
	results := make([]Result, len(batch.Calls))
	for i, call := range batch.Calls {
		if i > 0 && results[i-1].TooLong {
			results[i].TooLong = true
			continue
		}
		results[i] = execute(batch.Templates[call.Template], call.Data)
	}
	return results
}

func execute(t Template, data map[string]any) Result {
	parsed, err := parseOnce(t)
	if err != nil {
		return Result{Failure: err.Error()}
	}
	var input any = data
	if t.Functions == ExternalSecret { // ESO passes a map of strings, in which index finds an empty string for a missing key
		input = object.Texts(data)
	}
	var out boundedWriter
	err = parsed.Execute(&out, input)
	switch {
	case errors.Is(err, ErrTooLong):
		return Result{TooLong: true}
	case err != nil:
		return Result{Text: out.text.String(), Failure: err.Error()}
	}
	return Result{Text: out.text.String()}
}

type templateKey struct {
	name, text, options string
	functions           Functions
}

// parsed holds a worker's recent templates. Installing the functions costs more than most templates take to run.
var parsed = map[templateKey]*template.Template{}

func parseOnce(t Template) (*template.Template, error) {
	const mostKept = 256
	key := templateKey{t.Name, t.Text, strings.Join(t.Options, ","), t.Functions}
	if known := parsed[key]; known != nil {
		return known, nil
	}
	fresh, err := t.parse(functionSets()[t.Functions])
	if len(parsed) >= mostKept {
		clear(parsed)
	}
	parsed[key] = fresh
	return fresh, err
}

type boundedWriter struct{ text strings.Builder }

func (b *boundedWriter) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > limit.TemplateBytes {
		return 0, ErrTooLong
	}
	return b.text.Write(p)
}
