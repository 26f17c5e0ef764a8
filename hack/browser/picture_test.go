package browser_test

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
)

var picture = flag.String("picture", "", "a `file` to which to write the README's picture")

// The picture is the top of the kilns' page, down to the case that fails.
func TestThePictureIsSmallEnoughForTheREADME(t *testing.T) {
	page := open(t, pageOf(t, "check"), media("screen", "light"))

	const bottom = `Math.ceil(document.getElementById("index").getBoundingClientRect().bottom)`
	page.do(chromedp.EmulateViewport(1200, run(page, chromedp.Evaluate[int64](bottom))+24))

	small := withFewColours(t, run(page, chromedp.CaptureScreenshot()))
	if len(small) > 200_000 {
		t.Errorf("it has %d bytes", len(small))
	}

	if *picture != "" {
		must(t, os.WriteFile(*picture, small, 0o644))
	}
}

// withFewColours encodes a PNG again, with only its 256 most frequent colours.
func withFewColours(t *testing.T, encoded []byte) []byte {
	t.Helper()

	full, err := png.Decode(bytes.NewReader(encoded))
	must(t, err)

	counts := map[color.Color]int{}
	for y := range full.Bounds().Dy() {
		for x := range full.Bounds().Dx() {
			counts[full.At(x, y)]++
		}
	}

	palette := slices.SortedFunc(maps.Keys(counts), func(a, b color.Color) int { return counts[b] - counts[a] })
	few := image.NewPaletted(full.Bounds(), palette[:min(len(palette), 256)])
	draw.Draw(few, few.Rect, full, image.Point{}, draw.Src)

	var out bytes.Buffer
	must(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, few))
	return out.Bytes()
}
