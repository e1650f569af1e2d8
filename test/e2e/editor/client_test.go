package editor

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// client is as much of an editor as the language server needs. It does one thing at a time.
type client struct {
	in       io.Writer
	out      *os.File
	reader   *textproto.Reader
	schemas  map[string]string // the setting yaml.schemas
	requests int
}

type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

type object = map[string]any

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type diagnostic struct {
	Range   struct{ Start position }
	Message string
}

func startServer(t *testing.T, workspace string, schemas map[string]string) *client {
	t.Helper()
	out, serverOut, err := os.Pipe()
	must(t, err)
	cmd := exec.Command(testbed.Tool(t, "editor", "yaml-language-server"), "--stdio")
	cmd.Stdout, cmd.Stderr = serverOut, os.Stderr
	in, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	must(t, serverOut.Close())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = out.Close()
	})

	c := &client{in: in, out: out, reader: textproto.NewReader(bufio.NewReader(out)), schemas: schemas}
	c.call(t, "initialize", object{
		"processId":        os.Getpid(), // it exits with this process
		"rootUri":          uri(workspace),
		"workspaceFolders": []object{{"name": "fleet", "uri": uri(workspace)}},
		"capabilities":     object{"workspace": object{"configuration": true}},
	}, new(object))
	c.send(t, message{Method: "initialized", Params: encode(t, object{})})
	c.await(t, func(m message) bool { return m.Method == "workspace/configuration" })
	return c
}

// open returns the diagnostics of a file that has not been open before.
func (c *client) open(t *testing.T, path string) []diagnostic {
	t.Helper()
	c.send(t, message{Method: "textDocument/didOpen", Params: encode(t, object{
		"textDocument": object{"uri": uri(path), "languageId": "yaml", "version": 1, "text": read(t, path)},
	})})
	var published struct {
		URI         string
		Diagnostics []diagnostic
	}
	c.await(t, func(m message) bool {
		if m.Method != "textDocument/publishDiagnostics" {
			return false
		}
		published.Diagnostics = nil
		must(t, json.Unmarshal(m.Params, &published))
		return published.URI == uri(path)
	})
	return published.Diagnostics
}

func (c *client) complete(t *testing.T, path string, at position) []string {
	t.Helper()
	var list struct{ Items []struct{ Label string } }
	c.call(t, "textDocument/completion", object{"textDocument": object{"uri": uri(path)}, "position": at}, &list)
	var labels []string
	for _, item := range list.Items {
		labels = append(labels, item.Label)
	}
	return labels
}

func (c *client) hover(t *testing.T, path string, at position) string {
	t.Helper()
	var hover struct{ Contents struct{ Value string } }
	c.call(t, "textDocument/hover", object{"textDocument": object{"uri": uri(path)}, "position": at}, &hover)
	return strings.ReplaceAll(hover.Contents.Value, `\`, "") // Markdown's escapes
}

func (c *client) call(t *testing.T, method string, params object, result any) {
	t.Helper()
	c.requests++
	id := strconv.Itoa(c.requests)
	c.send(t, message{ID: json.RawMessage(id), Method: method, Params: encode(t, params)})
	response := c.await(t, func(m message) bool { return m.Method == "" && string(m.ID) == id })
	if response.Error != nil {
		t.Fatalf("%s: %s", method, response.Error)
	}
	must(t, json.Unmarshal(response.Result, result))
}

// await reads up to the wanted message, and answers the server's requests on the way.
func (c *client) await(t *testing.T, wanted func(message) bool) message {
	t.Helper()
	must(t, c.out.SetReadDeadline(time.Now().Add(time.Minute)))
	for {
		header, err := c.reader.ReadMIMEHeader()
		must(t, err)
		length, err := strconv.Atoi(header.Get("Content-Length"))
		must(t, err)
		body := make([]byte, length)
		_, err = io.ReadFull(c.reader.R, body)
		must(t, err)
		var m message
		must(t, json.Unmarshal(body, &m))
		if m.Method != "" && m.ID != nil {
			c.send(t, message{ID: m.ID, Result: encode(t, c.answer(t, m))})
		}
		if wanted(m) {
			return m
		}
	}
}

func (c *client) answer(t *testing.T, request message) []object {
	t.Helper()
	if request.Method != "workspace/configuration" {
		return nil
	}
	var params struct{ Items []struct{ Section string } }
	must(t, json.Unmarshal(request.Params, &params))
	var sections []object
	for _, item := range params.Items {
		settings := object{}
		if item.Section == "yaml" {
			settings = object{
				"validate": true, "completion": true, "hover": true, "schemas": c.schemas,
				// The server's only reasons to use the network.
				"schemaStore": object{"enable": false}, "kubernetesCRDStore": object{"enable": false},
			}
		}
		sections = append(sections, settings)
	}
	return sections
}

func (c *client) send(t *testing.T, m message) {
	t.Helper()
	m.JSONRPC = "2.0"
	body := encode(t, m)
	_, err := fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	must(t, err)
}

func encode(t *testing.T, value any) json.RawMessage {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	return text
}

func uri(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }
