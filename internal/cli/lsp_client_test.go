package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

// cursor marks a place in a text that a test types.
const cursor = "‸"

type params = map[string]any

type lspPosition struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type lspRange struct{ Start, End lspPosition }

type lspDiagnostic struct {
	Range         lspRange
	Severity      int
	Code, Message string

	RelatedInformation []struct {
		Location struct {
			URI   uri.URI
			Range lspRange
		}
	}
}

type lspEdit struct {
	Range   lspRange
	NewText string
}

// editor talks to `roster lsp`, which runs in the test's process.
type editor struct {
	t       *testing.T
	dir     string
	conn    jsonrpc2.Conn
	exit    chan int
	texts   map[string]string
	version int

	mutex sync.Mutex
	shown map[uri.URI][]lspDiagnostic
}

// exampleRepository returns a git checkout of examples/repository.
func exampleRepository(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "my fleet")
	if err := os.CopyFS(dir, os.DirFS("../../examples/repository")); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("git", "init", "-qb", "main", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

func startEditor(t *testing.T, dir string, args ...string) *editor {
	t.Setenv("GIT_ALLOW_PROTOCOL", "file") // the server sets it, and this restores it
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	e := &editor{t: t, dir: dir, exit: make(chan int, 1), texts: map[string]string{}, shown: map[uri.URI][]lspDiagnostic{}}
	go func() {
		system := System{In: serverIn, Out: serverOut, Err: os.Stderr, Env: func(string) (string, bool) { return "", false }}
		e.exit <- Run(context.Background(), append([]string{"lsp"}, args...), system)
		close(e.exit)
		_ = serverOut.Close()
	}()
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{clientIn, clientOut}))
	e.conn.Go(context.Background(), func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		var published struct {
			URI         uri.URI
			Diagnostics []lspDiagnostic
		}
		err := json.Unmarshal(request.Params(), &published)
		if published.Diagnostics == nil {
			t.Errorf("an editor needs a list of diagnostics: %s", request.Params())
		}
		e.mutex.Lock()
		defer e.mutex.Unlock()
		e.shown[published.URI] = published.Diagnostics
		return nil, err
	})
	t.Cleanup(func() {
		_ = clientOut.Close()
		<-e.exit
	})
	e.call("initialize", params{"rootUri": uri.File(dir), "capabilities": params{}}, nil)
	e.notify("initialized", params{})
	return e
}

func (e *editor) call(method string, with params, result any) {
	e.t.Helper()
	var raw jsonrpc2.RawMessage
	_, err := e.conn.Call(e.t.Context(), method, with, &raw)
	if err == nil && result != nil && len(raw) > 0 {
		err = json.Unmarshal(raw, result) // the connection's own decoder would need a tag on each field
	}
	if err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) notify(method string, with params) {
	e.t.Helper()
	if err := e.conn.Notify(e.t.Context(), method, with); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) uri(name string) uri.URI { return uri.File(filepath.Join(e.dir, name)) }

func (e *editor) saved(name string) string { return readText(e.t, filepath.Join(e.dir, name)) }

// set gives a file an unsaved text, and returns the place of the cursor in it.
func (e *editor) set(name, marked string) lspPosition {
	before, after, _ := strings.Cut(marked, cursor)
	_, isOpen := e.texts[name]
	e.texts[name] = before + after
	e.version++
	document := params{"uri": e.uri(name), "version": e.version}
	if isOpen {
		e.notify("textDocument/didChange", params{"textDocument": document, "contentChanges": []params{{"text": e.texts[name]}}})
	} else {
		document["text"], document["languageId"] = e.texts[name], "yaml"
		e.notify("textDocument/didOpen", params{"textDocument": document})
	}
	lastLine := before[strings.LastIndex(before, "\n")+1:]
	return lspPosition{strings.Count(before, "\n"), len(utf16.Encode([]rune(lastLine)))}
}

// edit opens a file as it is saved, waits for the check, and then replaces a part of it.
func (e *editor) edit(name, from, to string) lspPosition {
	e.t.Helper()
	saved := e.saved(name)
	if !strings.Contains(saved, from) {
		e.t.Fatalf("%s does not have %q", name, from)
	}
	e.set(name, saved)
	e.hover(name, lspPosition{})
	return e.set(name, strings.Replace(saved, from, to, 1))
}

func (e *editor) close(name string) {
	delete(e.texts, name)
	e.notify("textDocument/didClose", params{"textDocument": params{"uri": e.uri(name)}})
}

// hover is answered only once the newest check has finished.
func (e *editor) hover(name string, at lspPosition) string {
	var result struct{ Contents struct{ Value string } }
	e.call("textDocument/hover", params{"textDocument": params{"uri": e.uri(name)}, "position": at}, &result)
	return result.Contents.Value
}

// findings waits for the check of an open file, and returns all that the editor shows.
func (e *editor) findings(name string) (all []string) {
	e.hover(name, lspPosition{})
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for file, diagnostics := range e.shown {
		for _, d := range diagnostics {
			message := d.Message
			for _, other := range d.RelatedInformation {
				message = strings.Replace(message, "\n", " (see also "+e.place(other.Location.URI, other.Location.Range)+")\n", 1)
			}
			severity := []string{1: "error", 2: "warning"}[d.Severity]
			all = append(all, fmt.Sprintf("%s: %s: %s [%s]", e.place(file, d.Range), severity, message, d.Code))
		}
	}
	slices.Sort(all)
	return all
}

func (e *editor) place(file uri.URI, span lspRange) string {
	name, _ := filepath.Rel(e.dir, file.FsPath())
	return fmt.Sprintf("%s:%d:%d", name, span.Start.Line+1, span.Start.Character+1)
}

// completions returns what each completion would insert.
func (e *editor) completions(name string, at lspPosition) (inserted []string) {
	var list struct{ Items []struct{ TextEdit lspEdit } }
	e.call("textDocument/completion", params{"textDocument": params{"uri": e.uri(name)}, "position": at}, &list)
	for _, item := range list.Items {
		inserted = append(inserted, item.TextEdit.NewText)
	}
	return inserted
}

// quickFixes returns the text of a file after each of its quick fixes.
func (e *editor) quickFixes(name string) (texts []string) {
	var actions []struct {
		Edit struct{ Changes map[uri.URI][]lspEdit }
	}
	whole := params{"start": lspPosition{}, "end": lspPosition{Line: strings.Count(e.texts[name], "\n")}}
	with := params{"textDocument": params{"uri": e.uri(name)}, "range": whole, "context": params{"diagnostics": []any{}}}
	e.call("textDocument/codeAction", with, &actions)
	for _, action := range actions {
		edit, lines := action.Edit.Changes[e.uri(name)][0], strings.Split(e.texts[name], "\n")
		line := utf16.Encode([]rune(lines[edit.Range.Start.Line]))
		before, after := utf16.Decode(line[:edit.Range.Start.Character]), utf16.Decode(line[edit.Range.End.Character:])
		lines[edit.Range.Start.Line] = string(before) + edit.NewText + string(after)
		texts = append(texts, strings.Join(lines, "\n"))
	}
	return texts
}
