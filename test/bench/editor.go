package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// editorRow times `roster lsp` from an edit of a roster to the finding that the edit causes. A target of 0 is none.
type editorRow struct {
	title, roster string
	from, to      string // the edit; %s in it is a word that the finding repeats
	targetMS      float64
}

// typist is a running `roster lsp`.
type typist struct {
	in  io.Writer
	out *bufio.Reader
}

type notification struct {
	JSONRPC string `json:"jsonrpc"`
	Method  string `json:"method"`
	Params  struct {
		TextDocument   document   `json:"textDocument"`
		ContentChanges []document `json:"contentChanges,omitempty"`
	} `json:"params"`
}

type document struct {
	URI     string `json:"uri,omitempty"`
	Version int    `json:"version,omitempty"`
	Text    string `json:"text,omitempty"`
}

func (t typist) send(message any) error {
	body, err := json.Marshal(message)
	if err == nil {
		_, err = fmt.Fprintf(t.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return err
}

// await reads messages up to one that has a text.
func (t typist) await(text string) error {
	for {
		var length int
		if _, err := fmt.Fscanf(t.out, "Content-Length: %d\r\n\r\n", &length); err != nil {
			return err
		}
		body := make([]byte, length)
		if _, err := io.ReadFull(t.out, body); err != nil || strings.Contains(string(body), text) {
			return err
		}
	}
}

// edit sends a version of a file, and waits for a message that has a text.
func (t typist) edit(file document, awaited string) error {
	message := notification{JSONRPC: "2.0", Method: "textDocument/didOpen"}
	message.Params.TextDocument = file
	if file.Version > 1 {
		message.Method, message.Params.ContentChanges = "textDocument/didChange", []document{{Text: file.Text}}
		message.Params.TextDocument.Text = ""
	}
	return errors.Join(t.send(message), t.await(awaited))
}

// measure returns each round's milliseconds, sorted. Before each, it undoes the edit, and types on while that is checked.
func (r editorRow) measure(rounds int) (times []float64, err error) {
	saved, err := os.ReadFile(r.roster)
	if err != nil {
		return nil, err
	}
	server := exec.Command(*roster, "lsp")
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, in.Close(), server.Wait()) }()
	t, file := typist{in, bufio.NewReader(out)}, document{URI: "file://" + r.roster, Version: 1, Text: string(saved)}
	initialize := json.RawMessage(`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}`)
	if err := errors.Join(t.send(initialize), t.await("capabilities"), t.edit(file, "publishDiagnostics")); err != nil {
		return nil, err
	}
	for round := range rounds {
		file.Version, file.Text = file.Version+1, string(saved)
		if err := t.edit(file, "publishDiagnostics"); err != nil {
			return nil, err
		}
		typo := fmt.Sprintf("typo%d", round)
		file.Version, file.Text = file.Version+1, strings.Replace(string(saved), r.from, fmt.Sprintf(r.to, typo), 1)
		start := time.Now()
		if err := t.edit(file, typo); err != nil {
			return nil, err
		}
		times = append(times, time.Since(start).Seconds()*1000)
	}
	slices.Sort(times)
	return times, nil
}

func benchEditor(rows []editorRow) error {
	fmt.Println("\n| Work | Median | Slowest |\n|---|---|---|")
	for _, r := range rows {
		if !strings.Contains(r.title, *only) {
			continue
		}
		times, err := r.measure(*rounds * 3)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.0f ms%s | %.0f ms |\n", r.title, times[len(times)/2], against(times[len(times)/2], r.targetMS), times[len(times)-1])
	}
	return nil
}
