package templating

import (
	"errors"
	"testing"
	"text/template"
)

func TestOnlyTheSizeOfTheResultIsBounded(t *testing.T) {
	for text, want := range map[string]string{
		`{{ untilStep 4000000 0 1 }}`:            "[]",
		`{{ seq 0 -1 4000000 | len }}`:           "0",
		`{{ repeat 4000000 "" | len }}`:          "0",
		`{{ until -2000000 | len }}`:             "",
		`{{ untilStep 4000000 0 -2 | len }}`:     "",
		`{{ seq 3 }}`:                            "1 2 3",
		`{{ seq 2000000000 2000000001 }}`:        "2000000000 2000000001",
		`{{ seq 0 2000000000 2000000000 }}`:      "0 2000000000",
		`{{ untilStep 0 4000000 2000000 }}`:      "[0 2000000]",
		`{{ seq 2000000 | len }}`:                "",
		`{{ seq 5 -2000000 | len }}`:             "",
		`{{ seq 0 2 4000000 | len }}`:            "",
		`{{ untilStep 0 4000000 2 | len }}`:      "",
		`{{ indent 600000 "two\nlines" | len }}`: "",
	} {
		got, err := Execute(template.Must(template.New("").Funcs(Functions()).Parse(text)), nil)
		if got != want || errors.Is(err, ErrTooLong) != (want == "") {
			t.Errorf("%s: got %.40q, %v", text, got, err)
		}
	}
}
