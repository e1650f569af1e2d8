package directory

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"

	kubejson "k8s.io/apimachinery/pkg/util/json"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Task decodes a request's files in a worker.
var Task = worker.Task[Request, engine.Output]{Name: "directory", Do: decode}

func decode(request Request) engine.Output {
	var output engine.Output
	size := 0
	for _, file := range request.Files {
		decodeFile := decodeYAML
		switch {
		case file.isJsonnet():
			decodeFile = request.evaluate
		case path.Ext(file.Name) == ".json":
			decodeFile = decodeJSON
		}
		documents, failure := decodeFile(file)
		if failure != nil {
			return engine.Output{Failure: failure}
		}
		for _, document := range documents {
			size += len(document.JSON)
		}
		if size > limit.ReleaseBytes {
			message := "the manifests build more than " + limit.Size(limit.ReleaseBytes)
			return engine.Output{Failure: &engine.Failure{Message: message, File: file.Name, TooLong: true}}
		}
		output.Documents = append(output.Documents, documents...)
	}
	return output
}

func (r Request) evaluate(program File) (documents []engine.Document, _ *engine.Failure) {
	objects, failure := r.Jsonnet.Evaluate(program.Name)
	for _, document := range objects {
		if err := checkKind(document); err != nil {
			message := fmt.Sprintf("%s must give an object or an array of objects: %v", program.Name, err)
			return nil, &engine.Failure{Message: message, File: program.Name}
		}
		documents = append(documents, engine.Document{JSON: document, File: program.Name})
	}
	return documents, failure
}

func decodeJSON(file File) ([]engine.Document, *engine.Failure) {
	var document json.RawMessage
	stream := json.NewDecoder(bytes.NewReader(file.Text))
	if err := stream.Decode(&document); err != nil {
		return nil, &engine.Failure{Message: fmt.Sprintf("%s is not JSON: %v", file.Name, err), File: file.Name}
	}
	if stream.More() {
		return nil, &engine.Failure{Message: file.Name + " holds more than one JSON object", File: file.Name}
	}
	if err := checkKind(document); err != nil {
		return nil, &engine.Failure{Message: fmt.Sprintf("%s: %v", file.Name, err), File: file.Name, Line: 1}
	}
	return []engine.Document{{JSON: document, File: file.Name, Line: 1}}, nil
}

// decodeYAML ignores a file that does not look like a manifest, such as a chart's values.
func decodeYAML(file File) ([]engine.Document, *engine.Failure) {
	var documents []engine.Document
	stream := kubeyaml.NewYAMLOrJSONDecoder(bytes.NewReader(file.Text), 4096)
	nextSpan := spans(file.Text)
	for {
		var document json.RawMessage
		err := stream.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		at := nextSpan()
		if err == nil && (len(document) == 0 || string(document) == "null") {
			continue
		}
		if err == nil {
			err = checkKind(document)
		}
		switch {
		case err == nil:
			documents = append(documents, engine.Document{JSON: document, File: file.Name, Line: at.content})
		case len(documents) > 0 || looksLikeManifest(file.Text):
			return nil, at.failure(file.Name, err)
		default:
			return nil, nil
		}
	}
}

func looksLikeManifest(text []byte) bool {
	has := func(key string) bool { return bytes.Contains(text, []byte(key)) }
	return has("apiVersion:") && has("kind:") && has("metadata:")
}

func checkKind(document []byte) error {
	var head struct {
		Kind string `json:"kind"`
	}
	if err := kubejson.Unmarshal(document, &head); err != nil || head.Kind == "" {
		return errors.New("the document is not an object with a kind")
	}
	return nil
}

// span is where a YAML document is in its file.
type span struct {
	start   int // its first line
	content int // its first line that is not blank, a comment or a separator
}

// spans returns a function that gives the place of each document in turn. It splits as the decoder does.
func spans(text []byte) func() span {
	reader := kubeyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	next := 1
	return func() span {
		document, _ := reader.Read() // the decoder reports the error
		at := span{start: next, content: next}
		for line := range bytes.Lines(document) {
			line = bytes.TrimSpace(line)
			if len(line) > 0 && line[0] != '#' && !bytes.HasPrefix(line, []byte("---")) {
				break
			}
			at.content++
		}
		next += bytes.Count(document, []byte("\n")) + 1
		return at
	}
}

var syntaxError = regexp.MustCompile(`(?s)yaml: line (\d+): (.*)`)

// failure turns the parser's line, which counts from the start of the document, into a line of the file.
func (s span) failure(file string, err error) *engine.Failure {
	line, message := s.content, err.Error()
	if parts := syntaxError.FindStringSubmatch(message); parts != nil {
		within, _ := strconv.Atoi(parts[1])
		line, message = s.start+within-1, "invalid YAML: "+parts[2]
	}
	return &engine.Failure{Message: fmt.Sprintf("%s: %s", file, message), File: file, Line: line}
}
