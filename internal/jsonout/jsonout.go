// Package jsonout writes JSON the one way that the terminal and the API share.
package jsonout

import (
	"encoding/json"
	"io"
)

// Write encodes a value, indented and with a final newline. It writes nothing where encoding fails.
func Write(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
