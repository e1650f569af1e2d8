package download

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// The errors of parseIndex follow the file's name in a message.
var errNotAnIndex = errors.New("is not the index of a chart repository")

func pieceTooLarge(maxBytes int64) error {
	return fmt.Errorf("cannot be read entry by entry, and is larger than the limit of %s for that case",
		limit.Size(int(maxBytes)))
}

// parseIndex reads JSON or YAML, as Helm does. The YAML parser takes about 15 times the size of its input in memory,
// so it gets the file in pieces.
func parseIndex(file *io.SectionReader, within bounds) (*index, error) {
	fromStart := func() io.Reader { return io.NewSectionReader(file, 0, file.Size()) }
	parsed, err := parseJSONIndex(fromStart())
	if err != nil {
		parsed, err = parseYAMLIndex(fromStart(), within.indexPiece, within.wholeIndex)
	}
	if errors.Is(err, errNotAnIndex) {
		// A piece does not parse by itself if it has an alias for an anchor in another, or ends within a string.
		parsed, err = parseWholeIndex(fromStart(), file.Size(), within.wholeIndex)
	}
	if err == nil && parsed.APIVersion == "" {
		return nil, errNotAnIndex
	}
	return parsed, err
}

// parseJSONIndex holds the text of only one entry at a time.
func parseJSONIndex(file io.Reader) (*index, error) {
	parsed := &index{Entries: map[string][]indexEntry{}}
	decoder := json.NewDecoder(file)
	readVersions := func(name string) error {
		return eachJSONMember(decoder, '[', func(string) error {
			var entry indexEntry
			err := decoder.Decode(&entry)
			parsed.Entries[name] = append(parsed.Entries[name], entry)
			return err
		})
	}
	err := eachJSONMember(decoder, '{', func(key string) error {
		switch strings.ToLower(key) {
		case "apiversion":
			return decoder.Decode(&parsed.APIVersion)
		case "entries":
			return eachJSONMember(decoder, '{', readVersions)
		}
		return decoder.Decode(new(json.RawMessage))
	})
	return parsed, err
}

// eachJSONMember calls read for each value of the object or array that comes next, which may also be null.
func eachJSONMember(decoder *json.Decoder, opening json.Delim, read func(key string) error) error {
	first, err := decoder.Token()
	if err != nil || first == nil {
		return err
	}
	if first != opening {
		return errNotAnIndex
	}
	for decoder.More() {
		var key string
		if opening == '{' {
			token, err := decoder.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
		}
		if err := read(key); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

// parseYAMLIndex starts a new piece at the first entry after pieceBytes. Each piece is an index by itself, since it
// repeats the keys above that entry.
func parseYAMLIndex(file io.Reader, pieceBytes, maxBytes int64) (*index, error) {
	parsed := &index{Entries: map[string][]indexEntry{}}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, int(maxBytes))
	var piece bytes.Buffer
	var at outline
	for lines.Scan() {
		line := lines.Bytes()
		keys, startsEntry := at.advance(line)
		if startsEntry && int64(piece.Len()) >= pieceBytes {
			if err := parsed.addYAML(piece.Bytes()); err != nil {
				return nil, err
			}
			piece.Reset()
			piece.WriteString(keys)
		}
		if int64(piece.Len()+len(line)) > maxBytes {
			return nil, pieceTooLarge(maxBytes)
		}
		piece.Write(line)
		piece.WriteByte('\n')
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, pieceTooLarge(maxBytes)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	return parsed, parsed.addYAML(piece.Bytes())
}

func parseWholeIndex(file io.Reader, size, maxBytes int64) (*index, error) {
	if size > maxBytes {
		return nil, pieceTooLarge(maxBytes)
	}
	text, err := io.ReadAll(file)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	parsed := &index{Entries: map[string][]indexEntry{}}
	return parsed, parsed.addYAML(text)
}

func (i *index) addYAML(text []byte) error {
	var piece index
	if err := yaml.Unmarshal(text, &piece); err != nil {
		return errNotAnIndex
	}
	if piece.APIVersion != "" {
		i.APIVersion = piece.APIVersion
	}
	for name, entries := range piece.Entries {
		i.Entries[name] = append(i.Entries[name], entries...)
	}
	return nil
}

// outline follows the indentation of an index in block style, line by line.
type outline struct {
	inEntries   bool
	chart       string // the line with the current chart's name
	chartIndent int    // 0 before the first chart
	itemIndent  int    // of the dashes in the chart's list; 0 before its first line, and -1 if it has no such list
}

// advance reports whether a line starts a chart or one of its versions. If so, it returns the lines of the keys above.
func (o *outline) advance(line []byte) (keys string, startsEntry bool) {
	const entriesKey = "entries:\n"
	text := bytes.TrimLeft(line, " ")
	indent := len(line) - len(text)
	text = bytes.TrimSpace(text)
	isItem := bytes.HasPrefix(text, []byte("- ")) || string(text) == "-"
	switch {
	case len(text) == 0 || text[0] == '#':
	case indent == 0:
		*o = outline{inEntries: strings.Trim(string(text), `"':`) == "entries"}
	case !o.inEntries:
	case !isItem && (o.chartIndent == 0 || indent == o.chartIndent):
		*o = outline{inEntries: true, chart: string(line) + "\n", chartIndent: indent}
		return entriesKey, true
	case o.itemIndent == 0 && isItem:
		o.itemIndent = indent
	case o.itemIndent == 0:
		o.itemIndent = -1
	case isItem && indent == o.itemIndent:
		return entriesKey + o.chart, true
	}
	return "", false
}
