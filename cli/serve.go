package cli

import (
	"os"
	"os/signal"
	"syscall"

	"kernmap/permalink/store"
	"kernmap/web"
)

const mebibyte = 1 << 20

func serveCommand() command {
	return command{
		name:    "serve",
		summary: "serve the web page and the JSON API; also what kernmap does with no command",
		examples: []string{
			"kernmap serve",
			"kernmap serve --addr 127.0.0.1:9000",
			"kernmap serve --data /var/lib/kernmap --base-url https://example.org/kernmap --trusted-proxy 127.0.0.1",
		},
		setup: setupServe,
	}
}

func setupServe(c *call) action {
	config := web.Config{Version: releaseName(), Stdout: c.unbuffered, Log: c.stderr}
	c.flags.StringVar(&config.Addr, "addr", web.DefaultAddr, "listen on this `HOST:PORT`; port 0 takes a free one")
	c.flags.StringVar(&config.DataDir, "data", "", "keep short links in this `DIR` (default: kernmap in the user's data folder)")
	c.flags.StringVar(&config.BaseURL, "base-url", "", "the public `URL` behind a proxy, with its sub-path if it has one")
	c.flags.StringSliceVar(&config.TrustedProxies, "trusted-proxy", nil, "believe forwarded headers from this `CIDR`; may be repeated")
	storeCap := c.flags.Uint32("store-cap", store.DefaultCap/mebibyte, "the most that short links may take, in `MIB`; 0 stores none")
	return func([]string) error {
		ctx, stop := signal.NotifyContext(c.ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		config.StoreCap = max(int64(*storeCap)*mebibyte, 1) // 0 would mean the default
		return web.Serve(ctx, config)
	}
}
