package helm

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"helm.sh/helm/v3/pkg/releaseutil"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// Document is one rendered object, as JSON.
type Document struct {
	Template string // Helm's name for it
	JSON     []byte
	Digest   [sha256.Size]byte // of JSON
}

// documents returns the CRDs, then the objects in Helm's order, then the hooks.
func (c *cachedChart) documents(options Options, values object.Object) ([]Document, error) {
	rendered, err := c.run(options, values)
	if err != nil {
		return nil, err
	}
	outlined := c.outlineLargeFiles(rendered.files)
	manifests, err := c.sort(rendered.files, options)
	if err != nil {
		return nil, err
	}
	var documents []Document
	for _, crd := range rendered.crds {
		decoded, known := c.crds[crd]
		if !known {
			decoded, err = toJSON(crd.Name, crd.Content)
			if err != nil {
				return nil, err
			}
			c.crds[crd] = decoded
		}
		documents = append(documents, decoded...)
	}
	for _, manifest := range manifests {
		decoded, known := outlined[manifest.Name].documents[strings.TrimSpace(manifest.Content)]
		if !known {
			decoded, err = toJSON(manifest.Name, manifest.Content)
			if err != nil {
				return nil, err
			}
		}
		documents = append(documents, decoded...)
	}
	return documents, nil
}

// dropNotes leaves only the manifests among the rendered files, and holds them to the size limit.
func dropNotes(files map[string]string) error {
	size := 0
	for name, text := range files {
		size += len(text)
		if size > limit.ReleaseBytes {
			return errTooLong
		}
		if strings.HasSuffix(name, "NOTES.txt") {
			delete(files, name)
		}
	}
	return nil
}

func toJSON(template, text string) ([]Document, error) {
	var documents []Document
	stream := kubeyaml.NewYAMLToJSONDecoder(strings.NewReader(text))
	for {
		var document json.RawMessage
		err := stream.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", template, err)
		}
		if len(document) > 0 {
			documents = append(documents, Document{Template: template, JSON: document, Digest: sha256.Sum256(document)})
		}
	}
}

// largeBytes is the size from which a rendered file is worth decoding only once. Most such files are CRDs.
const largeBytes = 16 << 10

// largeFile is a rendered file that has been decoded.
type largeFile struct {
	text      string
	outline   string                // of each document, only the fields that Helm sorts by
	documents map[string][]Document // by their outlines
}

// outlineLargeFiles puts an outline in the place of each large file, since Helm would parse all of it just to read
// the kinds and the annotations. A file that does not decode stays, so that Helm reports it.
func (c *cachedChart) outlineLargeFiles(files map[string]string) map[string]largeFile {
	outlined := map[string]largeFile{}
	for name, text := range files {
		if len(text) < largeBytes || strings.HasPrefix(path.Base(name), "_") {
			continue
		}
		if c.large[name].text != text {
			decoded, err := decodeLargeFile(name, text, c.parts(text))
			if err != nil {
				continue
			}
			c.large[name] = decoded
		}
		outlined[name], files[name] = c.large[name], c.large[name].outline
	}
	return outlined
}

func decodeLargeFile(name, text string, parts []string) (largeFile, error) {
	file := largeFile{text: text, documents: map[string][]Document{}}
	var outlines []string
	for i, part := range parts {
		documents, err := toJSON(name, part)
		if err != nil {
			return file, err
		}
		var head struct {
			APIVersion json.RawMessage `json:"apiVersion"`
			Kind       json.RawMessage `json:"kind"`
			Metadata   json.RawMessage `json:"metadata"`
			Position   int             `json:"position"`
		}
		if len(documents) > 0 {
			if err := json.Unmarshal(documents[0].JSON, &head); err != nil {
				return file, err
			}
		}
		head.Position = i
		outline, err := yaml.Marshal(head)
		if err != nil {
			return file, err
		}
		outlines = append(outlines, strings.TrimSpace(string(outline)))
		file.documents[outlines[i]] = documents
	}
	file.outline = strings.Join(outlines, "\n---\n")
	return file, nil
}

// parts returns the documents of a rendered file. Helm's own regular expression takes long on a large file, so it runs
// only on one that has a separator.
func (c parsedChart) parts(text string) []string {
	if !strings.HasPrefix(strings.TrimSpace(text), "---") && !strings.Contains(text, "\n---") {
		return []string{c.trim(text)}
	}
	parts := c.split(text)
	keys := slices.Collect(maps.Keys(parts))
	sort.Sort(releaseutil.BySplitManifestsOrder(keys))
	return lists.Map(keys, func(key string) string { return parts[key] })
}
