package render

import (
	"encoding/json"
	"strconv"
	"strings"
)

// term is a part of a JSON value, some of which may be known only once ESO has read the store.
type term interface {
	code() string // as an operand in an ESO template
	json() string // for a term without variables
}

type (
	text     string
	flag     bool
	variable string
	list     []term
	dict     []pair
)

type pair struct {
	key   string
	value term
}

func (t text) code() string { return strconv.Quote(string(t)) }
func (t text) json() string {
	encoded, _ := json.Marshal(string(t)) // a string always encodes
	return string(encoded)
}

func (f flag) code() string { return strconv.FormatBool(bool(f)) }
func (f flag) json() string { return f.code() }

func (v variable) code() string { return string(v) }
func (v variable) json() string { panic("render: variable " + string(v) + " outside a template") }

func (l list) code() string { return "(list " + l.join(term.code, " ") + ")" }
func (l list) json() string { return "[" + l.join(term.json, ",") + "]" }

func (l list) join(write func(term) string, separator string) string {
	parts := make([]string, len(l))
	for i, item := range l {
		parts[i] = write(item)
	}
	return strings.Join(parts, separator)
}

func (d dict) code() string {
	parts := []string{"(dict"}
	for _, p := range d {
		parts = append(parts, text(p.key).code(), p.value.code())
	}
	return strings.Join(parts, " ") + ")"
}

func (d dict) json() string {
	parts := make([]string, len(d))
	for i, p := range d {
		parts[i] = text(p.key).json() + ":" + p.value.json()
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// with adds an entry, unless the value is absent, false or empty.
func (d dict) with(key string, value term) dict {
	switch v := value.(type) {
	case nil:
		return d
	case flag:
		if !v {
			return d
		}
	case list:
		if len(v) == 0 {
			return d
		}
	case dict:
		if len(v) == 0 {
			return d
		}
	}
	return append(d, pair{key, value})
}
