name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: The tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci
      - run: npm test
      # Packing builds dist/ anew, so it goes first.
      - run: npm pack
      - run: npm run build
      - run: sha256sum search-skills-*.tgz > SHA256SUMS && (cd dist/skills && sha256sum *.zip) >> SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/skills/*.zip search-skills-*.tgz SHA256SUMS --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
