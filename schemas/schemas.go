// Package schemas embeds the JSON schemas (draft-07) that Roster checks its input and output against.
package schemas

import "embed"

// FS holds one NAME.schema.json for each schema.
//
//go:embed *.schema.json
var FS embed.FS
