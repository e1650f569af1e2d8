package main

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v3"
)

// generatedFolder matches a script's step that pins the output of a folder's roster.
var generatedFolder = regexp.MustCompile(`(?m)^exits 0 roster generate (\S+)\n(?:cmp|sha256) stdout `)

// A key or an enum value that no pinned roster uses could change its meaning unnoticed.
func TestPinnedRostersUseEveryReleasedKey(t *testing.T) {
	var released struct {
		Roster      *schema
		Definitions map[string]*schema
	}
	readYAML(t, filepath.Join(releaseDir, "roster.source.yaml"), &released)
	keys := coverage{definitions: released.Definitions, unused: map[string]bool{}}
	keys.declare(released.Roster, "roster")
	for name, definition := range released.Definitions {
		keys.declare(definition, name)
	}
	if len(keys.unused) == 0 {
		t.Fatal("the released schema declares no key")
	}

	scripts, err := filepath.Glob(filepath.Join(releaseDir, "*.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, script := range scripts {
		archive, err := txtar.ParseFile(script)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range generatedFolder.FindAllStringSubmatch(string(archive.Comment), -1) {
			folder := match[1]
			for _, roster := range documentsMatching(t, archive, path.Join(folder, "roster.yaml")) {
				keys.use(released.Roster, "roster", roster)
				patterns, _ := roster["include"].([]any)
				for _, pattern := range patterns {
					keys.useIncluded(documentsMatching(t, archive, path.Join(folder, pattern.(string))))
				}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(keys.unused)) {
		t.Errorf("no pinned roster uses %s", key)
	}
}

// documentsMatching returns the first YAML document of each file that matches the pattern.
func documentsMatching(t *testing.T, archive *txtar.Archive, pattern string) []map[string]any {
	t.Helper()
	var documents []map[string]any
	for _, file := range archive.Files {
		if !doublestar.MatchUnvalidated(pattern, file.Name) {
			continue
		}
		var document map[string]any
		if err := yaml.Unmarshal(file.Data, &document); err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		documents = append(documents, document)
	}
	return documents
}

// schema is the part of a JSON schema that declares keys and values.
type schema struct {
	Ref                  string             `yaml:"$ref"`
	Enum                 []string           `yaml:"enum"`
	Items                *schema            `yaml:"items"`
	Properties           map[string]*schema `yaml:"properties"`
	PatternProperties    map[string]*schema `yaml:"patternProperties"`
	AdditionalProperties *schema            `yaml:"additionalProperties"`
}

// UnmarshalYAML reads the schema `false` as one that declares nothing.
func (s *schema) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return nil
	}
	type fields schema
	return node.Decode((*fields)(s))
}

// coverage tracks keys by where the schema declares them, so a shared definition needs only one use.
type coverage struct {
	definitions map[string]*schema
	unused      map[string]bool
}

func (c coverage) declare(s *schema, at string) {
	if s == nil {
		return
	}
	for _, value := range s.Enum {
		c.unused[at+"="+value] = true
	}
	for _, properties := range []map[string]*schema{s.Properties, s.PatternProperties} {
		for key, property := range properties {
			c.unused[at+"."+key] = true
			c.declare(property, at+"."+key)
		}
	}
	c.declare(s.Items, at+"[]")
	c.declare(s.AdditionalProperties, at+".*")
}

func (c coverage) use(s *schema, at string, value any) {
	if s == nil || value == nil {
		return
	}
	delete(c.unused, at)
	if name, isRef := strings.CutPrefix(s.Ref, "#/definitions/"); isRef {
		c.use(c.definitions[name], name, value)
	}
	switch value := value.(type) {
	case string:
		delete(c.unused, at+"="+value)
	case []any:
		for _, item := range value {
			c.use(s.Items, at+"[]", item)
		}
	case map[string]any:
		for key, field := range value {
			c.use(s.Properties[key], at+"."+key, field)
			c.use(s.AdditionalProperties, at+".*", field)
			for pattern, property := range s.PatternProperties {
				if regexp.MustCompile(pattern).MatchString(key) {
					c.use(property, at+"."+pattern, field)
				}
			}
		}
	}
}

func (c coverage) useIncluded(documents []map[string]any) {
	for _, document := range documents {
		definition := "cluster"
		if document["clusters"] != nil {
			definition = "clusterList"
		}
		c.use(c.definitions[definition], definition, document)
	}
}
