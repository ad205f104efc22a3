FROM python:3.12-slim

COPY pyproject.toml README.md LICENSE /source/
COPY knockon /source/knockon
RUN pip install --no-cache-dir /source && rm -r /source && useradd --create-home knockon
USER knockon

# The embedder is fetched now, so that the service needs no internet.
RUN python -c "from knockon.extraction.embedder import embedder; embedder()"

ENV KNOCKON_GRAPH=/graph
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["knockon"]
CMD ["serve", "--host", "0.0.0.0"]
