#!/usr/bin/env node
require('../dist/clients/cli/bundle.cjs');
