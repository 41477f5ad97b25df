package web

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"

	"kernmap/handlers/request"
)

const (
	minCompressed = 1 << 10
	writeChunk    = 256 << 10
	lingerTimeout = 5 * time.Second
)

var replies, gzipWriters sync.Pool

// reply holds a whole response, so that a slow reader keeps no work slot and a panic sends no half page.
type reply struct {
	header       http.Header
	status       int
	body, packed bytes.Buffer
}

func newReply() *reply {
	p, _ := replies.Get().(*reply)
	if p == nil {
		p = &reply{header: http.Header{}}
	}
	clear(p.header)
	p.status = 0
	p.body.Reset()
	p.packed.Reset()
	return p
}

func (p *reply) size() int64 { return int64(p.body.Cap() + p.packed.Cap()) }

func (p *reply) release() {
	if p.size() <= largeBytes {
		replies.Put(p)
	}
}

func (p *reply) Header() http.Header            { return p.header }
func (p *reply) WriteHeader(status int)         { p.status = cmp.Or(p.status, status) }
func (p *reply) Write(data []byte) (int, error) { return p.body.Write(data) }

// compress gzips the body, for a client that takes it.
func (p *reply) compress(r *http.Request) {
	if p.body.Len() < minCompressed || p.header.Get("Content-Type") == "" || p.header.Get("Content-Encoding") != "" {
		return
	}
	p.header.Add("Vary", "Accept-Encoding")
	if !acceptsGzip(r) {
		return
	}
	w, _ := gzipWriters.Get().(*gzip.Writer)
	if w == nil {
		w, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed) // fails only for an unknown level
	}
	defer gzipWriters.Put(w)
	w.Reset(&p.packed)
	_, _ = w.Write(p.body.Bytes())
	_ = w.Close()
	p.header.Set("Content-Encoding", "gzip")
	if p.size() > largeBytes {
		p.body = bytes.Buffer{}
	}
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if name, weight, weighted := strings.Cut(coding, ";"); strings.TrimSpace(name) == "gzip" {
			return !weighted || strings.Trim(weight, " q=0.") != ""
		}
	}
	return false
}

// content is the body as it is sent.
func (p *reply) content() []byte {
	if p.packed.Len() > 0 {
		return p.packed.Bytes()
	}
	return p.body.Bytes()
}

// send writes the response out, and gives up on a reader that stalls.
func (p *reply) send(w http.ResponseWriter) {
	content := p.content()
	maps.Copy(w.Header(), p.header)
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	w.WriteHeader(cmp.Or(p.status, http.StatusOK))
	connection, start, sent := http.NewResponseController(w), time.Now(), 0
	for chunk := range slices.Chunk(content, writeChunk) {
		_ = connection.SetWriteDeadline(deadline(start, time.Now(), sent))
		if _, err := w.Write(chunk); err != nil {
			return
		}
		sent += len(chunk)
	}
}

// sendMidUpload discards what is still arriving, for a while. Closing on it would reset the connection, and lose the reply.
func (p *reply) sendMidUpload(w http.ResponseWriter, r *http.Request) {
	connection := http.NewResponseController(w)
	_ = connection.EnableFullDuplex()
	p.header.Set("Connection", "close")
	p.send(w)
	_ = connection.Flush()
	_ = connection.SetReadDeadline(time.Now().Add(lingerTimeout))
	_, _ = io.CopyN(io.Discard, r.Body, 2*request.MaxBody)
}
