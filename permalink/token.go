package permalink

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"

	"kernmap/engine"
	"kernmap/engine/diag"
)

const (
	// version is a token's first character. Every version ends in the same checksum.
	version        = '1'
	checksumLength = 8

	// MaxPayload bounds a decompressed link: two texts, and room for options and view.
	MaxPayload = 2*engine.MaxText + 1<<20

	// Up to smallPayload every character counts; beyond it the link is long anyway, and time counts.
	smallPayload = 48 << 10
)

var tightWriters, quickWriters, readers sync.Pool

// Token gives the state as the last part of a link. It ends in a letter or digit.
func (s State) Token() string {
	var payload, packed bytes.Buffer
	s.writePayload(&payload)
	pool, level := &tightWriters, flate.BestCompression
	if payload.Len() > smallPayload {
		pool, level = &quickWriters, 5
	}
	w, _ := pool.Get().(*flate.Writer)
	if w == nil {
		w, _ = flate.NewWriter(nil, level) // fails only for an unknown level
	}
	defer pool.Put(w)
	w.ResetDict(&packed, dictionaryBytes())
	_, _ = w.Write(payload.Bytes())
	_ = w.Close()
	return seal(base64.RawURLEncoding.AppendEncode([]byte{version}, packed.Bytes()))
}

func seal(body []byte) string { return string(body) + checksum(body) }

func checksum(body []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(body)) }

// Decode reads a token. Parse reads a whole link.
func Decode(token string) (State, error) {
	if len(token) <= checksumLength {
		return State{}, damaged()
	}
	body := []byte(token[:len(token)-checksumLength])
	if checksum(body) != token[len(body):] {
		return State{}, damaged()
	}
	if body[0] != version {
		return State{}, newer(fmt.Sprintf("it has format %q", body[:1]))
	}
	packed, err := base64.RawURLEncoding.AppendDecode(nil, body[1:])
	if err != nil {
		return State{}, damaged()
	}
	payload, err := inflate(packed)
	if err != nil {
		return State{}, err
	}
	return readPayload(payload)
}

func inflate(packed []byte) (string, error) {
	reader, _ := readers.Get().(io.ReadCloser)
	if reader == nil {
		reader = flate.NewReader(nil)
	}
	defer readers.Put(reader)
	_ = reader.(flate.Resetter).Reset(bytes.NewReader(packed), dictionaryBytes()) // it cannot fail
	payload, err := io.ReadAll(io.LimitReader(reader, MaxPayload+1))
	if len(payload) > MaxPayload {
		return "", diag.Errorf(diag.TooLarge, "the link expands to more than the limit of %d MiB", MaxPayload>>20)
	}
	if err != nil {
		return "", damaged()
	}
	return string(payload), nil
}
