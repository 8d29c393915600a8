# The service alone, for a Neo4j that NEO4J_URI names. See docs/reference/sharing.md.
FROM node:22-bookworm-slim AS build
WORKDIR /lodegraph
COPY package.json package-lock.json ./
COPY scripts/grammars scripts/grammars
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

# It has no git, Java or compiler for other languages, since clients extract and upload.
FROM node:22-bookworm-slim
WORKDIR /lodegraph
COPY --from=build /lodegraph/package.json /lodegraph/schema.graphql ./
COPY --from=build /lodegraph/node_modules node_modules
COPY --from=build /lodegraph/bin bin
COPY --from=build /lodegraph/cypher cypher
COPY --from=build /lodegraph/dist dist
COPY --from=build /lodegraph/indexers indexers
RUN ln -s /lodegraph/bin/lode.js /usr/local/bin/lode && install -d -o node -g node /data /home/node/lode /home/node/lode/notebooks /home/node/lode/removed
USER node
# The home stays with the container, so that several can share the cache. Its copies of observations and sessions must outlast it.
ENV LODE_HOME=/home/node/lode LODE_CACHE=/data LODE_PORT=7600
VOLUME /data /home/node/lode/notebooks /home/node/lode/removed
EXPOSE 7600
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.LODE_PORT + '/ready').then((r) => process.exit(r.ok ? 0 : 1))"]
CMD ["lode", "serve", "--host", "0.0.0.0", "--log"]
