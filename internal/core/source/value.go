package source

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
)

// Convert turns the tree into maps and slices, with each scalar read by the given function.
func (n *Node) Convert(scalar func(*Node) any) any {
	switch {
	case n.Is(Scalar):
		return scalar(n)
	case n.Is(List):
		return lists.Map(n.Items, func(item *Node) any { return item.Convert(scalar) })
	case n.Is(Map):
		fields := make(map[string]any, len(n.Fields))
		for _, f := range n.Fields {
			fields[f.Key] = f.Value.Convert(scalar)
		}
		return fields
	}
	return nil
}

// AsText reads every scalar as a string.
func AsText(n *Node) any { return n.Text() }

// AsTyped reads a number or boolean only where it prints back as it was typed: 3 and true, but not
// 1.10, 007 or no.
func AsTyped(n *Node) any {
	switch value := AsKubernetes(n).(type) {
	case bool:
		if strconv.FormatBool(value) == n.raw {
			return value
		}
	case int64:
		// Argo CD passes numbers to templates as floats, and those print as 1e+06 from a million on.
		if strconv.FormatInt(value, 10) == n.raw && value < 1e6 && value > -1e6 {
			return value
		}
	}
	return n.Text()
}

var float = regexp.MustCompile(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)

// AsKubernetes reads a scalar as kubectl, Helm and Argo CD do, by YAML 1.1: no is false, 010 is 8.
func AsKubernetes(n *Node) any {
	if n.style != plain {
		return n.raw
	}
	if value, ok := ParseBool(n.raw); ok {
		return value
	}
	switch first := n.raw[0]; {
	case strings.EqualFold(n.raw, "y") || strings.EqualFold(n.raw, "n"):
		return first == 'y' || first == 'Y'
	case first != '+' && first != '-' && first != '.' && (first < '0' || first > '9'):
		return n.raw
	}
	digits := strings.ReplaceAll(n.raw, "_", "")
	if whole, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return whole
	}
	if number, err := strconv.ParseFloat(digits, 64); err == nil && float.MatchString(digits) {
		if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
			return int64(number)
		}
		return number
	}
	return n.raw
}
