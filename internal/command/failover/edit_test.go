package failover

import (
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestOnlyActiveChanges(t *testing.T) {
	utf16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for before, after := range map[string]string{
		"name: a\nactive: \"false\" # why\n":                  "name: a\nactive: \"true\" # why\n",
		"name: a\nactive: !!bool false\n":                     "name: a\nactive: !!bool true\n",
		"name: a\nactive: # why\n  no\n":                      "name: a\nactive: # why\n  yes\n",
		"name: a\nactive: &unused false\n":                    "name: a\nactive: &unused true\n",
		"name: a\nactive: Off":                                "name: a\nactive: On",
		"name: a\nactive: # why\n":                            "name: a\nactive: true # why\n",
		"name: a\nactive:\npurpose: p\n":                      "name: a\nactive: true\npurpose: p\n",
		"x-no: &no false\nname: a\nactive: *no\n":             "x-no: &no false\nname: a\nactive: true\n",
		"x-b: &b {active: false}\n<<: *b\nname: a":            "x-b: &b {active: false}\n<<: *b\nname: a\nactive: true",
		"\ufeffclusters:\r\n- name: a\r\n  purpose: p\r\n":    "\ufeffclusters:\r\n- name: a\r\n  purpose: p\r\n  active: true\r\n",
		"name: a\npurpose: |\n  p\n":                          "name: a\nactive: true\npurpose: |\n  p\n",
		"clusters: [{name: é}, {name: a, purpose: p}]":        "clusters: [{name: é}, {name: a, active: true, purpose: p}]",
		"name: b\n---\n{name: a, active: no}":                 "name: b\n---\n{name: a, active: yes}",
		"{\n\t\"name\": \"a\"\n}":                             "{\n\t\"active\": true,\n\t\"name\": \"a\"\n}",
		utf16("# é\r\nname: a\r\nactive: false\r\n"):          utf16("# é\r\nname: a\r\nactive: true\r\n"),
		"name: a\nlabels: {active: false}\n# active: false\n": "name: a\nactive: true\nlabels: {active: false}\n# active: false\n",
	} {
		if got, ok := withActive("x", []byte(before), "a", true); !ok || string(got) != after {
			t.Errorf("%q\n got %q\nwant %q", before, got, after)
		}
	}
}

func TestAValueUsedElsewhereIsLeft(t *testing.T) {
	const text = "clusters: [{name: a, active: &live true}]\nselectors: {hub: {active: *live}}\n"
	if got, ok := withActive("x", []byte(text), "a", false); ok {
		t.Errorf("the selector was changed too: %s", got)
	}
}
