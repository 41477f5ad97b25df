package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"syscall"
	"time"

	"kernmap/engine/diag"
	"kernmap/permalink"
	"kernmap/templates"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = time.Minute
	// transferTimeout bounds an upload, and then its reply.
	transferTimeout = 5 * time.Minute
	// stopTimeout is how long requests may finish after the signal to stop.
	stopTimeout = 20 * time.Second

	// maxHeaderBytes holds the longest link, with as much again for the rest.
	maxHeaderBytes = 2 * permalink.MaxLength

	windowsAddressInUse = syscall.Errno(10048)
)

// Serve listens, prints the URL, and serves until ctx ends. Requests under way are then finished.
func Serve(ctx context.Context, config Config) error {
	s, err := New(config)
	if err != nil {
		return err
	}
	listener, err := listen(cmp.Or(config.Addr, DefaultAddr))
	if err != nil {
		return err
	}
	tuneCollector()
	server := &http.Server{
		Handler: s, MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelError),
		ReadHeaderTimeout: headerTimeout, ReadTimeout: transferTimeout, WriteTimeout: 2 * transferTimeout, IdleTimeout: idleTimeout,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	_, _ = fmt.Fprintln(cmp.Or(config.Stdout, io.Discard), s.greeting(listener.Addr().(*net.TCPAddr)))
	if config.Listening != nil {
		config.Listening(listener.Addr().(*net.TCPAddr))
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.log.Info("stopping")
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if server.Shutdown(deadline) != nil {
		return server.Close()
	}
	return nil
}

// tuneCollector collects seldom while the heap is small, and eagerly once uploads fill it. The environment wins.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(600)
		debug.SetMemoryLimit(memoryBudget + 160<<20)
	}
}

func listen(addr string) (net.Listener, error) {
	listener, err := net.Listen("tcp", addr)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse) {
		return nil, diag.Errorf(diag.PortTaken, "%s is already in use", addr).
			Try("Stop the program that listens there, or choose another port with --addr; 127.0.0.1:0 takes a free one.")
	}
	if err != nil {
		return nil, diag.Errorf(diag.CannotListen, "cannot %v", err).Try("Give --addr as HOST:PORT, such as %s.", DefaultAddr)
	}
	return listener, nil
}

func (s *Server) greeting(addr *net.TCPAddr) string {
	line := "kernmap is serving on http://" + addr.String()
	if addr.IP.IsUnspecified() {
		line = fmt.Sprintf("kernmap is serving on http://localhost:%d and every other address of this machine", addr.Port)
	}
	if s.isLocal {
		line += templates.LibrarySection
	}
	if s.site.base.Host != "" {
		line += "\nIts links start with " + s.site.base.String()
	} else if s.site.linkBase != "" {
		line += "\nThe links that it shares start with " + s.site.linkBase
	}
	return line
}
