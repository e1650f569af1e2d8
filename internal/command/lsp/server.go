// Package lsp is the language server. It shows the findings of validate on unsaved text, and answers from the same
// model of the hub. It has no rule of its own.
package lsp

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"go.lsp.dev/uri"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Options are the settings of a server.
type Options struct {
	Roster    string // the real path of the only roster to check, or "" to find those of the open files
	Generator generator.Options
	Workers   *worker.Pool
	CacheDir  string // of downloads, which the server only reads
	Version   string
}

// server handles messages in their order. Checks run beside it, and so do the requests that wait for one.
type server struct {
	Options
	ctx    context.Context
	stop   context.CancelCauseFunc
	conn   jsonrpc2.Conn
	checks sync.WaitGroup

	mutex      sync.Mutex // for all that follows, and for the projects
	folders    []uri.URI  // that the editor has open
	canWatch   bool
	isShutDown bool
	documents  map[string]*document // by real path
	projects   map[projectKey]*project
	published  map[string][]located // by real path
}

// ErrNoShutdown is returned if the editor ends the server without the request that the protocol asks for.
var ErrNoShutdown = errors.New("the editor sent exit before shutdown")

// Serve answers an editor until it says exit, or closes the input.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, stop := context.WithCancelCause(ctx)
	s := &server{
		Options: options, ctx: ctx, stop: stop,
		documents: map[string]*document{}, projects: map[projectKey]*project{}, published: map[string][]located{},
	}
	s.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(stream{io.NopCloser(in), out}), jsonrpc2.WithCodec(codec{}))
	s.conn.Go(ctx, s.handle)
	select {
	case <-ctx.Done():
	case <-s.conn.Done():
		stop(s.conn.Err())
	}
	s.waitForChecks()
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// waitForChecks lets a running handler finish first, since that may still start one.
func (s *server) waitForChecks() {
	s.mutex.Lock()
	s.isShutDown = true
	s.mutex.Unlock()
	s.checks.Wait()
}

type stream struct {
	io.ReadCloser
	io.Writer
}

// codec is the protocol's own. protocol.NewServer has it too, but handles edits in no fixed order.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// handle must derive no context from a request's, which the library reuses. So it cannot use protocol.CancelHandler,
// and need not: a request only waits for a check, which the next edit cancels.
func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	switch request.Method() {
	case protocol.MethodTextDocumentHover:
		return answer(ctx, request, s.hover)
	case protocol.MethodTextDocumentCompletion:
		return answer(ctx, request, s.complete)
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch request.Method() {
	case protocol.MethodInitialize:
		return answer(ctx, request, s.initialize)
	case protocol.MethodTextDocumentCodeAction:
		return answer(ctx, request, s.quickFixes)
	case protocol.MethodShutdown:
		s.isShutDown = true
	case protocol.MethodExit:
		if s.isShutDown {
			s.stop(nil)
		} else {
			s.stop(ErrNoShutdown)
		}
	case protocol.MethodInitialized:
		s.watchFiles()
	case protocol.MethodTextDocumentDidOpen:
		notice(request, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		notice(request, s.didChange)
	case protocol.MethodTextDocumentDidClose:
		notice(request, s.didClose)
	case protocol.MethodTextDocumentDidSave:
		s.checkAll()
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		notice(request, s.didChangeOnDisk)
	default:
		return jsonrpc2.MethodNotFoundHandler(ctx, request)
	}
	return nil, nil
}

func answer[P any](ctx context.Context, request *jsonrpc2.Request, method func(context.Context, *P) any) (any, error) {
	var params P
	if err := protocol.Unmarshal(request.Params(), &params); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return method(ctx, &params), nil
}

// notice drops a malformed notification, since an error would end the connection.
func notice[P any](request *jsonrpc2.Request, method func(*P)) {
	var params P
	if protocol.Unmarshal(request.Params(), &params) == nil {
		method(&params)
	}
}

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) any {
	folders, _ := params.WorkspaceFolders.Get()
	s.folders = lists.Map(folders, func(folder protocol.WorkspaceFolder) uri.URI { return folder.URI })
	if root := params.RootURI; root != nil { //nolint:staticcheck // some editors send only this
		s.folders = append(s.folders, *root)
	}
	if workspace := params.Capabilities.Workspace; workspace != nil && workspace.DidChangeWatchedFiles != nil {
		canRegister := workspace.DidChangeWatchedFiles.DynamicRegistration
		s.canWatch = canRegister != nil && *canRegister
	}
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "roster", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			HoverProvider:      protocol.Boolean(true),
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{".", "{"}},
			CodeActionProvider: &protocol.CodeActionOptions{
				CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix},
			},
		},
	}
}

// watchFiles asks the editor to report what other programs change, as git does when it switches branches.
func (s *server) watchFiles() {
	if !s.canWatch {
		return
	}
	everything := protocol.Registration{
		ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
		RegisterOptions: protocol.LSPAny(`{"watchers":[{"globPattern":"**/*"}]}`),
	}
	params := &protocol.RegistrationParams{Registrations: []protocol.Registration{everything}}
	// If the editor refuses, such a change shows after the next edit.
	go s.conn.Call(s.ctx, protocol.MethodClientRegisterCapability, params, nil) //nolint:errcheck
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	opened := params.TextDocument
	if !opened.URI.IsFile() {
		return
	}
	d := &document{uri: opened.URI, path: realPath(opened.URI)}
	s.documents[d.path] = d.with(opened.Text, opened.Version)
	s.checkAll()
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	before := s.documents[realPath(params.TextDocument.URI)]
	if !params.TextDocument.URI.IsFile() || len(params.ContentChanges) == 0 {
		return
	}
	last := params.ContentChanges[len(params.ContentChanges)-1]
	whole, isWhole := last.(*protocol.TextDocumentContentChangeWholeDocument)
	if !isWhole {
		return // initialize asked for whole texts
	}
	if before == nil || before.uri != params.TextDocument.URI { // the file is open under two names, through a symlink
		s.didOpen(&protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{
			URI: params.TextDocument.URI, Text: whole.Text, Version: params.TextDocument.Version,
		}})
		return
	}
	after := before.with(whole.Text, params.TextDocument.Version)
	s.documents[after.path] = after
	for _, p := range s.projects {
		p.findings = moved(p.findings, before, after)
	}
	if after.role != before.role {
		s.checkAll()
		return
	}
	for _, p := range s.projects {
		if p.newest.mayRead(after.path) {
			s.startCheck(p)
		}
	}
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	delete(s.documents, realPath(params.TextDocument.URI))
	s.checkAll()
}

func (s *server) didChangeOnDisk(params *protocol.DidChangeWatchedFilesParams) {
	isOutsideGit := func(event protocol.FileEvent) bool {
		return !slices.Contains(strings.Split(filepath.ToSlash(event.URI.FsPath()), "/"), ".git")
	}
	if slices.ContainsFunc(params.Changes, isOutsideGit) {
		s.checkAll()
	}
}
