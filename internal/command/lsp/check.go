package lsp

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/command/diff"
	"github.com/argocd-roster/roster/internal/command/load"
	"github.com/argocd-roster/roster/internal/command/validate"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// check is one run of validate, on the texts that were open when it started. It has two stages, so that the roster's
// own findings do not wait for the renders.
type check struct {
	projectKey
	home      string // the file that gets a finding which has no place of its own
	documents []*document
	// cancel stops the check. Once it has finished, that releases the revisions which its roster can read.
	cancel context.CancelFunc

	read, finished chan struct{} // closed after each stage, even if that was cancelled
	seen           sync.Map      // the names that it has looked up
	roster         load.Roster
	isGood         bool // it has finished with a valid roster, and no half-typed file
}

// mayRead reports whether an edit of a file may change the result.
func (c *check) mayRead(file string) bool {
	name, isInside := c.nameOf(file)
	select {
	case <-c.finished:
		_, isSeen := c.seen.Load(name)
		return isInside && isSeen
	default:
		return isInside
	}
}

// open returns a repository with the editor's text in place of each open file.
func open(ctx context.Context, root string, documents []*document) (workspace.Workspace, repo.Repository, error) {
	w, err := workspace.At(root)
	if err != nil {
		return w, repo.Repository{}, err
	}
	unsaved := map[string][]byte{}
	for _, d := range documents {
		if name, isInside := within(root, d.path); isInside {
			unsaved[name] = []byte(d.written)
		}
	}
	return w, repo.OnDisk(ctx, w).WithContent(unsaved), nil
}

// startCheck cancels a project's running check, and starts another.
func (s *server) startCheck(p *project) {
	if s.isShutDown {
		return
	}
	if p.newest != nil && p.newest != p.lastGood {
		p.newest.cancel()
	}
	ctx, cancel := context.WithCancel(s.ctx)
	c := &check{
		projectKey: p.projectKey, home: p.pathOf(p.file), documents: lists.SortedValues(s.documents),
		cancel: cancel, read: make(chan struct{}), finished: make(chan struct{}),
	}
	if p.file == "." {
		c.home = p.documents[0]
	}
	p.newest = c
	s.checks.Go(func() {
		downloads := download.New(download.Options{Dir: s.CacheDir})
		session := tree.NewSession(p.root, s.Workers, downloads)
		session.Seed, session.Kept = gotmpl.FirstSeed, &p.kept
		s.run(ctx, p, c, session)
		close(c.finished)
		<-ctx.Done()
		session.Close()
		downloads.Close()
	})
}

func (s *server) run(ctx context.Context, p *project, c *check, session *tree.Session) {
	err := inTurn(ctx, &p.reading, func() error { return c.readRoster(ctx, s.Options, session) })
	if err == nil {
		findings := c.locate(c.roster.WithoutSecrets(c.roster.Findings))
		s.ifCurrent(ctx, func() { s.showRoster(p, c, findings) })
	}
	close(c.read)

	if err == nil {
		err = inTurn(ctx, &p.evaluating, func() error { return c.validate(ctx) })
	}
	var findings []located
	switch {
	case ctx.Err() != nil, errors.Is(err, diff.ErrNoApplications):
	case err != nil:
		findings = c.locate([]diag.Finding{{Severity: diag.Error, Message: "Roster could not check this: " + err.Error()}})
	default:
		findings = c.locate(c.roster.WithoutSecrets(tree.FindingsOf(c.roster.Chosen)))
	}
	s.ifCurrent(ctx, func() { s.showAll(p, c, findings, err == nil) })
}

// inTurn skips the work of a check that was cancelled while it waited.
func inTurn(ctx context.Context, turn *sync.Mutex, work func() error) error {
	turn.Lock()
	defer turn.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return work()
}

// ifCurrent takes a result, unless a newer edit has cancelled its check.
func (s *server) ifCurrent(ctx context.Context, take func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if ctx.Err() == nil {
		take()
	}
}

func (c *check) readRoster(ctx context.Context, options Options, session *tree.Session) error {
	w, repository, err := open(ctx, c.root, c.documents)
	if err != nil {
		return err
	}
	w.File = c.file
	repository = repository.Observed(func(name string) { c.seen.LoadOrStore(name, true) })
	request := load.Request{Workspace: w, Repository: repository, Options: options.Generator, Session: session}
	c.roster, err = request.Read(ctx)
	if err != nil {
		return err
	}
	c.roster, err = c.roster.Choose(options.Generator.Hub)
	return err
}

func (c *check) validate(ctx context.Context) error {
	if err := c.roster.EvaluateChosen(ctx, tree.Options{}); err != nil {
		return err
	}
	_, err := validate.Hubs(ctx, c.roster.Chosen, false)
	return err
}

// showRoster publishes the roster's own findings. The others stay until the check has finished, so that they
// do not flicker.
func (s *server) showRoster(p *project, c *check, findings []located) {
	if c.roster.Fleet != nil {
		p.parsed = c.roster.Fleet
	}
	for i := range findings {
		findings[i].isOfRoster = true
	}
	earlier := lists.Filter(p.findings, func(f located) bool {
		wasNotRechecked := c.roster.Fleet == nil && !f.isSyntaxError()
		return !f.isOfRoster || wasNotRechecked
	})
	p.findings = joined(findings, earlier)
	s.publish(nil)
}

// showAll publishes the findings of a finished check. While a file is half-typed, the earlier ones stay too.
func (s *server) showAll(p *project, c *check, findings []located, hasResult bool) {
	isHalfTyped := slices.ContainsFunc(c.documents, func(d *document) bool {
		isItsError := func(f located) bool { return f.path == d.path && f.isSyntaxError() }
		return d.isHalfTyped() && slices.ContainsFunc(findings, isItsError)
	})
	ofRoster := lists.SetOf(lists.Map(lists.Filter(p.findings, func(f located) bool { return f.isOfRoster }), located.key))
	for i, f := range findings {
		findings[i].isOfRoster = ofRoster[f.key()]
	}
	if isHalfTyped {
		findings = joined(findings, slices.DeleteFunc(p.findings, located.isSyntaxError))
	}
	p.findings = findings

	isEvaluated := hasResult && c.roster.Fleet != nil
	hasRendered := isEvaluated && c.roster.Valid()
	c.isGood = hasRendered && !isHalfTyped
	if hasRendered {
		p.kept.DropUnused()
	}
	hasGoodCheck := p.lastGood != nil && p.lastGood.isGood
	if c.isGood || isEvaluated && !hasGoodCheck {
		if p.lastGood != nil {
			p.lastGood.cancel()
		}
		p.lastGood = c
	}
	s.publish(p.documents)
}
